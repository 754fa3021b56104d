package dev.composite.console.page;

import dev.composite.console.http.Request;
import dev.composite.host.failure.Refusal;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;

/** What a person sees in place of a page that cannot be shown. */
public record RefusalPage(Frame frame, Refusal refusal) {
  public static void show(Request request, HttpStatus status, Refusal refusal) {
    Context context = request.context();
    if (status != HttpStatus.UNAUTHORIZED) {
      context.status(status);
      request.render("refusal", new RefusalPage(Frame.plain(request, title(status)), refusal));
    } else if (Request.isFromHtmx(context)) {
      // Loaded again, the page asks for a sign-in and then comes back.
      context.header("HX-Refresh", "true").status(HttpStatus.NO_CONTENT);
    } else {
      request.goTo(Links.signIn(context.method().equals(HandlerType.GET) ? request.address() : ""));
    }
  }

  private static String title(HttpStatus status) {
    if (status == HttpStatus.NOT_FOUND) {
      return "This page does not exist";
    }
    if (status == HttpStatus.FORBIDDEN) {
      return "You may not do that";
    }
    return status.getCode() >= HttpStatus.TOO_MANY_REQUESTS.getCode()
        ? "That cannot be done just now"
        : "That could not be done";
  }
}
