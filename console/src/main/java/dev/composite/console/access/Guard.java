package dev.composite.console.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.composite.config.value.Keys;
import dev.composite.console.http.Caller;
import dev.composite.host.failure.Refusal;
import dev.composite.store.StorePool;
import dev.composite.store.access.Role;
import dev.composite.store.access.Tokens;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Knows callers by a bearer token, or by the session that they began with one or through a
 * provider. A revoked token ends its sessions at once.
 */
public final class Guard {
  public static final String FORM_TOKEN = "form-token";

  private static final Duration SESSION_LASTS = Duration.ofHours(12);
  private static final String BEARER = "Bearer ";
  private static final String ATTEMPT = "-attempt";

  private record BrowserSession(Supplier<Optional<Caller>> owner, Instant ends) {}

  private final StorePool stores;
  private final String firstTokenHash;
  private final Clock clock;
  private final Map<String, BrowserSession> sessions = new ConcurrentHashMap<>();

  /** The first token is an editor's, and is in no store. */
  public Guard(StorePool stores, String firstToken, Clock clock) {
    this.stores = stores;
    this.firstTokenHash = Keys.sha256(firstToken);
    this.clock = clock;
  }

  /** Throws unless the request may go ahead. */
  public Caller admit(Context context, @Nullable Role needed) {
    boolean changes = !context.method().equals(HandlerType.GET);
    String site = requireNonNullElse(context.header("Sec-Fetch-Site"), "none");
    if (changes && !site.equals("same-origin") && !site.equals("none")) {
      throw Refusal.forbidden("This request came from another site.");
    }
    if (needed == null) {
      return Caller.ANYONE;
    }
    Caller caller = identify(context).orElse(null);
    if (caller == null) {
      String mend = "Send a valid token, as in `Authorization: Bearer TOKEN`.";
      context.header("WWW-Authenticate", "Bearer");
      throw new Refusal(Refusal.Reason.UNAUTHENTICATED, mend);
    }
    if (!caller.role().includes(needed)) {
      throw Refusal.forbidden(
          "This needs the role %s, and you have the role %s."
              .formatted(needed.label(), caller.role().label()));
    }
    if (changes
        && !caller.formToken().isEmpty()
        && !isSame(caller.formToken(), context.formParam(FORM_TOKEN))) {
      context.header("HX-Refresh", "true");
      throw Refusal.forbidden("This form is not from your current session. Load its page again.");
    }
    return caller;
  }

  /** Returns whether the token is valid. */
  public boolean signIn(Context context, String token) {
    String hash = Keys.sha256(token.strip());
    if (owner(hash, "").isEmpty()) {
      return false;
    }
    String formToken = Tokens.newSecret();
    begin(context, () -> owner(hash, formToken));
    return true;
  }

  /** The role is kept for as long as the session lasts. */
  public void signIn(Context context, Provider.Person person) {
    Caller caller = new Caller(person.name(), person.role(), Tokens.newSecret());
    begin(context, () -> Optional.of(caller));
  }

  /** Has the browser keep an attempt for ten minutes. */
  public void remember(Context context, Provider.Attempt attempt) {
    setCookie(context, ATTEMPT, attempt.cookie() + "; Max-Age=600");
  }

  /** The browser's attempt, which it then forgets. */
  public Optional<Provider.Attempt> recall(Context context) {
    setCookie(context, ATTEMPT, "; Max-Age=0");
    return Provider.Attempt.parse(context.cookie(cookieName(context) + ATTEMPT));
  }

  public void signOut(Context context) {
    Optional.ofNullable(context.cookie(cookieName(context))).ifPresent(sessions::remove);
  }

  private void begin(Context context, Supplier<Optional<Caller>> owner) {
    Instant now = clock.instant();
    sessions.values().removeIf(session -> session.ends().isBefore(now));
    String id = Tokens.newSecret();
    sessions.put(id, new BrowserSession(owner, now.plus(SESSION_LASTS)));
    setCookie(context, "", id);
  }

  private static void setCookie(Context context, String suffix, String value) {
    String secure = "https".equals(context.header("X-Forwarded-Proto")) ? "; Secure" : "";
    String cookie = cookieName(context) + suffix + "=" + value;
    context.res().addHeader("Set-Cookie", cookie + "; Path=/; HttpOnly; SameSite=Lax" + secure);
  }

  private Optional<Caller> identify(Context context) {
    String authorization = requireNonNullElse(context.header("Authorization"), "");
    if (authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
      return owner(Keys.sha256(authorization.substring(BEARER.length()).strip()), "");
    }
    return Optional.ofNullable(context.cookie(cookieName(context)))
        .map(sessions::get)
        .filter(session -> session.ends().isAfter(clock.instant()))
        .flatMap(session -> session.owner().get());
  }

  private Optional<Caller> owner(String hash, String formToken) {
    if (isSame(firstTokenHash, hash)) {
      return Optional.of(new Caller(Tokens.FIRST, Role.EDITOR, formToken));
    }
    return stores
        .use(store -> new Tokens(store).withHash(hash))
        .map(token -> new Caller(token.name(), token.role(), formToken));
  }

  /** Browsers share cookies between the ports of one host. */
  private static String cookieName(Context context) {
    return "composite-" + context.req().getLocalPort();
  }

  private static boolean isSame(String secret, @Nullable String offered) {
    return offered != null
        && MessageDigest.isEqual(secret.getBytes(UTF_8), offered.getBytes(UTF_8));
  }
}
