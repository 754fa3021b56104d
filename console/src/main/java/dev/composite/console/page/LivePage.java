package dev.composite.console.page;

import dev.composite.console.http.Request;
import dev.composite.console.http.Route;
import dev.composite.host.workspace.Tables;
import dev.composite.store.access.Role;
import io.javalin.http.HttpStatus;

/**
 * A page that asks now and then whether it is still current. The stamp differs whenever it may not
 * be.
 */
interface LivePage {
  void show(Request request, String stamp);

  static Route route(String path, Tables tables, LivePage page) {
    return Route.get(
        path,
        Role.VIEWER,
        request -> {
          String stamp = tables.stamp();
          if (Request.isFromHtmx(request.context()) && stamp.equals(request.query("seen"))) {
            request.context().status(HttpStatus.NO_CONTENT);
          } else {
            page.show(request, stamp);
          }
        });
  }
}
