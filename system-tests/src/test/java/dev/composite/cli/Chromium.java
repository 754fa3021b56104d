package dev.composite.cli;

import com.google.gson.JsonObject;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.CDPSession;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.composite.servers.Programs;
import java.util.List;
import java.util.Map;

/**
 * The browser that a process's tests use in turn. All of its pages share one renderer, which so
 * compiles the scripts of Playwright and axe-core only once.
 */
final class Chromium {
  static final int PATIENCE_MILLISECONDS = Integer.getInteger("patience", 60_000);

  private static final List<String> OPTIONS =
      List.of(
          "--renderer-process-limit=1",
          "--disable-site-isolation-trials",
          "--disable-gpu",
          "--disable-software-rasterizer");

  private static Chromium shared;

  private final BrowserContext profile;

  /** To a blank page, which keeps the renderer alive between tests. */
  private final CDPSession tools;

  private Chromium() {
    BrowserType.LaunchOptions options =
        new BrowserType.LaunchOptions()
            .setExecutablePath(
                Programs.onPath("chromium-headless-shell", "chromium-headless-shell"))
            .setArgs(OPTIONS);
    Playwright playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    Runtime.getRuntime().addShutdownHook(new Thread(playwright::close));
    profile =
        playwright
            .chromium()
            .launch(options)
            .newContext(new Browser.NewContextOptions().setLocale("en-GB"));
    profile.setDefaultTimeout(PATIENCE_MILLISECONDS);
    PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLISECONDS);
    tools = profile.newCDPSession(profile.newPage());
  }

  static synchronized Chromium shared() {
    if (shared == null) {
      shared = new Chromium();
    }
    return shared;
  }

  Page newPage() {
    return profile.newPage();
  }

  /** Forgets its session and its drafts too, since a later server may get the same port. */
  void close(Page page) {
    JsonObject drafts = new JsonObject();
    drafts.addProperty("origin", page.url().replaceFirst("(//[^/]*).*", "$1"));
    drafts.addProperty("storageTypes", "local_storage");
    page.close();
    tools.send("Storage.clearDataForOrigin", drafts);
    profile.clearCookies();
  }
}
