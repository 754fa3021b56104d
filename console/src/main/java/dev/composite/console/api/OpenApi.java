package dev.composite.console.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.composite.console.http.Route;
import dev.composite.store.Role;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Describes the API from its routes, so that the two cannot differ. */
public final class OpenApi {
  private static final Pattern PATH_PARAMETER = Pattern.compile("\\{(\\w+)}");

  private OpenApi() {}

  /** The route that describes these routes. */
  public static Route of(List<Route> routes) {
    ObjectNode document = TableApi.object().put("openapi", "3.0.3");
    document.putObject("info").put("title", "Composite Tables").put("version", "1");
    ObjectNode components = document.putObject("components");
    components
        .putObject("securitySchemes")
        .putObject("token")
        .put("type", "http")
        .put("scheme", "bearer");
    ObjectNode problem =
        components
            .putObject("schemas")
            .putObject("Problem")
            .put("type", "object")
            .putObject("properties");
    List.of("type", "title", "detail")
        .forEach(name -> problem.putObject(name).put("type", "string"));
    problem.putObject("status").put("type", "integer");
    ObjectNode paths = document.putObject("paths");
    routes.forEach(
        route ->
            describe(
                route,
                paths
                    .withObjectProperty(route.path())
                    .putObject(route.method().name().toLowerCase(Locale.ROOT))));
    return Route.get(
        TableApi.ROOT + "/openapi.json", Role.VIEWER, request -> request.reply(document));
  }

  private static void describe(Route route, ObjectNode operation) {
    operation.put("summary", route.summary());
    Role role = route.role();
    if (role != null) {
      operation
          .put("description", "Needs the role " + role.label() + ".")
          .putArray("security")
          .addObject()
          .putArray("token");
    }
    ArrayNode parameters = operation.putArray("parameters");
    PATH_PARAMETER
        .matcher(route.path())
        .results()
        .forEach(name -> parameter(parameters, name.group(1), "path").put("required", true));
    route
        .inputs()
        .forEach(
            (name, meaning) -> {
              if (name.startsWith(".")) {
                operation
                    .withObject("/requestBody/content/application~1json/schema")
                    .put("type", "object")
                    .withObjectProperty("properties")
                    .putObject(name.substring(1))
                    .put("type", "string")
                    .put("description", meaning);
              } else {
                parameter(parameters, name, "query").put("description", meaning);
              }
            });
    ObjectNode responses = operation.putObject("responses");
    responses.putObject("2XX").put("description", route.summary());
    responses
        .putObject("default")
        .put("description", "Why it was refused.")
        .withObject("/content/application~1problem+json/schema")
        .put("$ref", "#/components/schemas/Problem");
  }

  private static ObjectNode parameter(ArrayNode parameters, String name, String place) {
    ObjectNode parameter = parameters.addObject().put("name", name).put("in", place);
    parameter.putObject("schema").put("type", "string");
    return parameter;
  }
}
