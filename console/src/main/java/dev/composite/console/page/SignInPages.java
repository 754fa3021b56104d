package dev.composite.console.page;

import dev.composite.console.access.Guard;
import dev.composite.console.access.Provider;
import dev.composite.console.http.Request;
import dev.composite.console.http.Route;
import dev.composite.host.failure.Refusal;
import dev.composite.store.access.Role;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Signing in, with a token or through a provider if there is one, and out. */
public record SignInPages(Guard guard, @Nullable Provider provider) {
  /** The next address is where the person was going. */
  public record SignInView(Frame frame, String next, String refusal, boolean hasProvider) {}

  public List<Route> routes() {
    return List.of(
        Route.get("/sign-in", null, request -> show(request, request.query("next"), "")),
        Route.post("/sign-in", null, this::signIn),
        Route.get("/sign-on", null, request -> withProvider(request, this::leave)),
        Route.get("/signed-on", null, request -> withProvider(request, this::arrive)),
        Route.post("/sign-out", Role.VIEWER, this::signOut));
  }

  private void signIn(Request request) {
    boolean isPlain = !request.context().isMultipart();
    String next = isPlain ? request.field("next") : "";
    if (isPlain && guard.signIn(request.context(), request.field("token"))) {
      request.goTo(ownPage(next));
    } else {
      request.context().status(HttpStatus.UNAUTHORIZED);
      show(request, next, "That token is not valid here.");
    }
  }

  private void withProvider(Request request, BiConsumer<Request, Provider> step) {
    if (provider == null) {
      request.goTo("sign-in");
      return;
    }
    try {
      step.accept(request, provider);
    } catch (Refusal refusal) {
      request.context().status(HttpStatus.UNAUTHORIZED);
      show(request, "", String.valueOf(refusal.getMessage()));
    }
  }

  private void leave(Request request, Provider to) {
    Provider.Attempt attempt = Provider.Attempt.to(ownPage(request.query("next")));
    guard.remember(request.context(), attempt);
    request.context().redirect(to.begin(attempt).toString(), HttpStatus.SEE_OTHER);
  }

  private void arrive(Request request, Provider from) {
    String lost = "This sign-in did not begin in this browser, or took too long. Try again.";
    Provider.Attempt attempt =
        guard
            .recall(request.context())
            .orElseThrow(() -> new Refusal(Refusal.Reason.UNAUTHENTICATED, lost));
    Provider.Callback answer =
        new Provider.Callback(
            request.query("state"),
            request.query("iss"),
            request.query("code"),
            request.query("error"),
            request.query("error_description"));
    guard.signIn(request.context(), from.finish(attempt, answer));
    request.goTo(ownPage(attempt.next()));
  }

  private void signOut(Request request) {
    guard.signOut(request.context());
    request.goTo("sign-in");
  }

  /** Anything else, such as another site's address, leads to the first page. */
  private static String ownPage(String address) {
    return address.matches("(new|composites(/[\\w-]+(\\.csv)?)+)(\\?[\\w%&=+.*~-]*)?")
        ? address
        : "";
  }

  private void show(Request request, String next, String refusal) {
    Frame frame = Frame.plain(request, "Sign in");
    request.render("signIn", new SignInView(frame, next, refusal, provider != null));
  }
}
