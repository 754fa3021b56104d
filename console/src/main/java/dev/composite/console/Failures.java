package dev.composite.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.composite.config.value.Json;
import dev.composite.config.value.ValueException;
import dev.composite.console.export.ProblemDetails;
import dev.composite.console.export.ProblemsReply;
import dev.composite.console.http.Caller;
import dev.composite.console.http.Refusal;
import dev.composite.console.http.Request;
import dev.composite.console.page.RefusalPage;
import dev.composite.store.StoreException;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import org.slf4j.LoggerFactory;

/**
 * Answers a request that could not be served: as problem+json in the API, and as a page elsewhere.
 */
final class Failures {
  private static final org.slf4j.Logger LOG = LoggerFactory.getLogger(Failures.class);

  private Failures() {}

  static void answer(Exception failure, Context context) {
    Refusal refusal = asRefusal(failure);
    if (!context.method().equals(HandlerType.GET)) {
      // Without the detail, which can quote what was sent.
      LOG.warn("Refused {} {} with {}", context.method(), context.path(), refusal.status());
    }
    refusal.headers().forEach(context::header);
    if (Request.isForApi(context)) {
      ProblemDetails problem =
          new ProblemDetails(
              "about:blank",
              refusal.status().getMessage(),
              refusal.status().getCode(),
              refusal.detail(),
              ProblemsReply.of(null, refusal.problems()).problems());
      context
          .status(refusal.status())
          .contentType("application/problem+json")
          .result(Json.write(problem).getBytes(UTF_8));
    } else {
      RefusalPage.show(new Request(context, Caller.ANYONE), refusal);
    }
  }

  private static Refusal asRefusal(Exception failure) {
    if (failure instanceof Refusal refusal) {
      return refusal;
    }
    if (failure instanceof ValueException misfit) {
      return Refusal.badRequest(misfit.reason());
    }
    if (failure instanceof HttpResponseException unserved) {
      HttpStatus status = HttpStatus.forStatus(unserved.getStatus());
      return new Refusal(
          status,
          status == HttpStatus.NOT_FOUND
              ? "There is nothing at this address."
              : status.getMessage() + ".");
    }
    if (failure instanceof StoreException) {
      return new Refusal(
          HttpStatus.SERVICE_UNAVAILABLE,
          "The store does not answer. What was published is not at risk.");
    }
    LOG.error("A request failed", failure);
    return new Refusal(
        HttpStatus.INTERNAL_SERVER_ERROR,
        "Something went wrong. The details are in the server's .composite/composite.log.");
  }
}
