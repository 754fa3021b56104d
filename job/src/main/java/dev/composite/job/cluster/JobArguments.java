package dev.composite.job.cluster;

import dev.composite.store.StoreAddress;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The jar's arguments: a definition's path or URI, and the store. */
record JobArguments(String definition, StoreAddress store) {
  private static final String USAGE =
      "The arguments are: DEFINITION-OR-FOLDER --store jdbc:postgresql://HOST/DATABASE?user=NAME"
          + " [--tenant NAME]";
  private static final List<String> OPTIONS = List.of("--store", "--tenant");

  /** No message repeats an argument, which may hold a password. */
  static JobArguments parse(List<String> words, @Nullable String defaultStore, Clock clock) {
    List<String> definitions = new ArrayList<>();
    Map<String, String> options = new HashMap<>();
    for (Iterator<String> remaining = words.iterator(); remaining.hasNext(); ) {
      String word = remaining.next();
      String[] nameAndValue = word.split("=", 2);
      if (!word.startsWith("-")) {
        definitions.add(word);
      } else if (OPTIONS.contains(nameAndValue[0])
          && (nameAndValue.length == 2 || remaining.hasNext())) {
        options.put(nameAndValue[0], nameAndValue.length == 2 ? nameAndValue[1] : remaining.next());
      } else {
        throw new RefusedSubmissionException("An option is unknown, or has no value. " + USAGE);
      }
    }
    String url = options.getOrDefault("--store", defaultStore);
    if (definitions.size() != 1 || url == null) {
      throw new RefusedSubmissionException("A job needs one definition and a store. " + USAGE);
    }
    return new JobArguments(
        definitions.get(0), store(url, options.getOrDefault("--tenant", "default"), clock));
  }

  private static StoreAddress store(String url, String tenant, Clock clock) {
    StoreAddress address;
    try {
      address = StoreAddress.parse(url, StoreAddress.checkTenant(tenant), clock);
    } catch (IllegalArgumentException invalid) {
      throw new RefusedSubmissionException(String.valueOf(invalid.getMessage()));
    }
    if (address.file().isPresent()) {
      throw new RefusedSubmissionException(
          "On a cluster the store must be PostgreSQL, as SQLite has one writer and one host. "
              + USAGE);
    }
    if (!address.url().equals(url)) {
      throw new RefusedSubmissionException(
          "Take the password out of --store, since Flink shows a job's arguments. Give it to the"
              + " task managers as PGPASSWORD, or in the file that PGPASSFILE names.");
    }
    return address;
  }
}
