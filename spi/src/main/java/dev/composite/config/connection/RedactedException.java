package dev.composite.config.connection;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.value.ValueException;
import java.io.IOException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a failure whose message may quote a row, with its class's name and its stack trace.
 * Drivers, parsers and the JDK all repeat their input, so only messages that are known not to are
 * kept.
 */
public final class RedactedException extends RuntimeException {
  /** Causes may form a ring. */
  private static final int DEEPEST = 30;

  private static final List<String> DISCREET_PACKAGES =
      List.of("dev.composite.", "org.apache.flink.", "org.rocksdb.");

  private static final List<Class<?>> DISCREET_TYPES =
      List.of(
          VirtualMachineError.class,
          LinkageError.class,
          NullPointerException.class,
          ClassCastException.class,
          InterruptedException.class,
          TimeoutException.class);

  /** The classes of SQLSTATE that are about the connection, the schema or the server's health. */
  private static final Set<String> DISCREET_STATES =
      Set.of("08", "25", "28", "3D", "3F", "40", "42", "53", "54", "55", "57", "58");

  private RedactedException(Throwable original, String message, @Nullable Throwable cause) {
    super(original.getClass().getName() + ": " + message, cause);
    setStackTrace(original.getStackTrace());
  }

  /** The failure itself if all of it may be shown, and otherwise a copy that may. */
  public static Throwable of(Throwable failure) {
    return redact(failure, DEEPEST, new ArrayList<>());
  }

  /** What may be shown of the failure's first cause. */
  public static String reason(Throwable failure) {
    Throwable cause = ExceptionUtils.getRootCause(of(failure));
    return requireNonNullElse(cause.getMessage(), cause.toString());
  }

  /** Throws the stand-in if the failure needs one. Otherwise the caller throws the failure. */
  public static void throwIfQuoting(Exception failure) {
    if (of(failure) instanceof RedactedException standIn) {
      throw standIn;
    }
  }

  /** A wrapper often repeats its cause's message, so those that were withheld are collected. */
  private static Throwable redact(Throwable failure, int depth, List<String> withheld) {
    Throwable cause = failure.getCause();
    Throwable shownCause = cause == null || depth == 0 ? null : redact(cause, depth - 1, withheld);
    List<Throwable> suppressed =
        Arrays.stream(failure.getSuppressed())
            .filter(other -> depth > 0)
            .map(other -> redact(other, depth / 2, withheld))
            .toList();

    String message = requireNonNullElse(failure.getMessage(), "");
    String shown = message.isEmpty() ? message : shown(failure, message);
    if (shown.equals(message)) {
      for (int outermost = withheld.size() - 1; outermost >= 0; outermost--) {
        shown = shown.replace(withheld.get(outermost), "…");
      }
    } else {
      withheld.add(message);
    }
    if (shown.equals(message)
        && shownCause == cause
        && suppressed.equals(List.of(failure.getSuppressed()))) {
      return failure;
    }

    RedactedException standIn = new RedactedException(failure, shown, shownCause);
    suppressed.forEach(standIn::addSuppressed);
    return standIn;
  }

  private static String shown(Throwable failure, String message) {
    if (failure instanceof SQLException refusal && refusal.getSQLState() != null) {
      String state = refusal.getSQLState();
      boolean isDiscreet =
          !(refusal instanceof BatchUpdateException)
              && DISCREET_STATES.stream().anyMatch(state::startsWith);
      // PostgreSQL gives the statement's values on further lines.
      return isDiscreet
          ? message.lines().findFirst().orElse("")
          : "SQLSTATE " + state + ", whose message is withheld as it may quote a row";
    }
    return isDiscreet(failure) ? message : "its message is withheld, as it may quote a row";
  }

  private static boolean isDiscreet(Throwable failure) {
    String type = failure.getClass().getName();
    Stream<String> thrower =
        Arrays.stream(failure.getStackTrace()).limit(1).map(StackTraceElement::getClassName);
    return !(failure instanceof ValueException)
        && (DISCREET_TYPES.stream().anyMatch(discreet -> discreet.isInstance(failure))
            || (failure instanceof IOException && type.startsWith("java"))
            || type.equals("org.sqlite.SQLiteException")
            || Stream.concat(Stream.of(type), type.startsWith("java.") ? thrower : Stream.empty())
                .anyMatch(name -> DISCREET_PACKAGES.stream().anyMatch(name::startsWith)));
  }
}
