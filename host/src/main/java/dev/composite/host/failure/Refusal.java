package dev.composite.host.failure;

import static java.util.Objects.requireNonNull;

import dev.composite.config.definition.Problem;
import dev.composite.config.value.Texts;
import java.time.Duration;
import java.util.List;

/**
 * Ends a command or a request with a message that says all there is to say. The command line gives
 * its reason as an exit status, and the console as an HTTP status.
 */
public final class Refusal extends RuntimeException {
  public enum Reason {
    BAD_INPUT,
    INVALID_DEFINITION,
    UNAUTHENTICATED,
    FORBIDDEN,
    NOT_FOUND,
    CONFLICT,
    EXPIRED,
    TOO_LARGE,
    TOO_OFTEN,
    FAILED,
    STOPPED
  }

  private final Reason reason;
  private final transient List<Problem> problems;
  private final Duration retryAfter;

  public Refusal(Reason reason, String detail) {
    this(reason, detail, List.of(), Duration.ZERO);
  }

  private Refusal(Reason reason, String detail, List<Problem> problems, Duration retryAfter) {
    super(detail, null, false, false);
    this.reason = reason;
    this.problems = problems;
    this.retryAfter = retryAfter;
  }

  public static Refusal badInput(String detail) {
    return new Refusal(Reason.BAD_INPUT, detail);
  }

  public static Refusal forbidden(String detail) {
    return new Refusal(Reason.FORBIDDEN, detail);
  }

  public static Refusal notFound(String detail) {
    return new Refusal(Reason.NOT_FOUND, detail);
  }

  public static Refusal conflict(String detail) {
    return new Refusal(Reason.CONFLICT, detail);
  }

  public static Refusal failed(String detail) {
    return new Refusal(Reason.FAILED, detail);
  }

  public static Refusal stopped(String detail) {
    return new Refusal(Reason.STOPPED, detail);
  }

  public static Refusal tooOften(String detail, Duration retryAfter) {
    return new Refusal(Reason.TOO_OFTEN, detail, List.of(), retryAfter);
  }

  public static Refusal invalid(List<Problem> problems) {
    long errors = problems.stream().filter(Problem::isError).count();
    String detail = "The definition has " + Texts.count(errors, "problem") + ".";
    return new Refusal(Reason.INVALID_DEFINITION, detail, problems, Duration.ZERO);
  }

  public Reason reason() {
    return reason;
  }

  public String detail() {
    return requireNonNull(getMessage());
  }

  /** Those of a definition that was refused. */
  public List<Problem> problems() {
    return problems;
  }

  /** Zero unless it was asked too often. */
  public Duration retryAfter() {
    return retryAfter;
  }
}
