package dev.composite.console.page;

import dev.composite.console.http.Caller;
import dev.composite.console.http.Request;
import dev.composite.console.service.Summary;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What surrounds every page.
 *
 * @param table the composite that the page is about, if any
 * @param refresh the address at which the page asks whether it is still current; nothing if it does
 *     not
 */
public record Frame(Caller caller, String title, @Nullable Summary table, Tab tab, String refresh) {
  public enum Tab {
    NONE,
    COLUMNS,
    ROWS,
    ACTIVITY,
    SETTINGS;

    /** Only the head of an editor follows the table, so that nothing typed is lost. */
    public boolean edits() {
      return this == COLUMNS || this == SETTINGS;
    }
  }

  static Frame plain(Request request, String title) {
    return new Frame(request.caller(), title, null, Tab.NONE, "");
  }

  static Frame of(Request request, Summary table, Tab tab, String stamp) {
    String refresh =
        tab.edits() ? Links.table(table.id()) + "/head?seen=" + stamp : refresh(request, stamp);
    return new Frame(request.caller(), table.name(), table, tab, refresh);
  }

  static String refresh(Request request, String stamp) {
    Map<String, String> query = new LinkedHashMap<>();
    request
        .context()
        .queryParamMap()
        .keySet()
        .forEach(name -> query.put(name, request.query(name)));
    query.put("seen", stamp);
    return request.context().path() + Links.query(query);
  }
}
