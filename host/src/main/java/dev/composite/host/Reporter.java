package dev.composite.host;

import dev.composite.config.workspace.Workspace;
import dev.composite.host.sample.Validation;
import dev.composite.store.activity.Activity;

/** Whoever is told how the jobs fare. */
public interface Reporter {
  void say(String message);

  /** Something that has just happened to one composite. */
  void say(String id, String message);

  /** A definition's problems, and what follows if they keep it from running. */
  void problems(Validation validation, String consequence);

  /** A window that has changed a table's rows, its status or its activity. */
  void window(String id, Activity activity, boolean newRows, Workspace workspace);

  BuildMeter meter(String id);

  /** Logs an unexpected failure, and returns what to say of it. */
  String explain(Throwable failure);
}
