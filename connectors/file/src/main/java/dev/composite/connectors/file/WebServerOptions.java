package dev.composite.connectors.file;

import dev.composite.config.definition.Checks;
import dev.composite.config.definition.Options;
import dev.composite.config.definition.Options.Help;
import dev.composite.connectors.http.WebService;
import java.util.Map;

/** A place of files on a web server. */
record WebServerOptions(
    @Help("The address that sources' paths start from.") String url,
    @Help("What each request to that server carries.") @Secret Map<String, String> headers)
    implements Options {
  @Override
  public void check(Checks checks) {
    WebService.checkAddress("url", url, checks);
  }
}
