package dev.composite.console.access;

import dev.composite.host.failure.Refusal;
import io.javalin.http.Context;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Refuses a request that another site's page has made. The Host header cannot tell which site is
 * ours, since a foreign name can be made to resolve to this machine.
 *
 * @param address the console's, as browsers reach it; nothing if that is not known
 */
public record OwnOrigins(String address) {
  /** A client that is no browser sends no origin. */
  public void check(Context context) {
    String origin = context.header("Origin");
    if (origin != null && !isOwn(originOf(origin), context)) {
      throw Refusal.forbidden(
          "This request came from another site. If its Origin is the console's own address, set"
              + " COMPOSITE_URL to that.");
    }
  }

  private boolean isOwn(String origin, Context context) {
    Stream<String> local =
        Stream.of("localhost", "127.0.0.1", "[::1]", context.req().getLocalAddr())
            .map(host -> "http://" + host + ":" + context.req().getLocalPort());
    return !origin.isEmpty()
        && Stream.concat(local, Stream.of(address))
            .map(OwnOrigins::originOf)
            .anyMatch(origin::equals);
  }

  /** Without a path, and without the port that its scheme implies. */
  private static String originOf(String url) {
    return url.toLowerCase(Locale.ROOT)
        .replaceFirst("^(https?://[^/]+)/.*", "$1")
        .replaceFirst("^(http://.+):80$|^(https://.+):443$", "$1$2");
  }
}
