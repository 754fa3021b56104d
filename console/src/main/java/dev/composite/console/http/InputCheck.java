package dev.composite.console.http;

import dev.composite.config.value.Suggestions;
import dev.composite.config.value.Texts;
import dev.composite.host.failure.Refusal;
import io.javalin.http.HandlerType;
import java.util.List;
import java.util.stream.Stream;

/**
 * Refuses what a route does not declare. Were that ignored, the caller would take the reply for the
 * answer to another question.
 */
public record InputCheck(Route route) {
  public void check(Request request) {
    request.context().queryParamMap().forEach(this::checkParameter);
    if (!route.method().equals(HandlerType.GET) && names(Parameter.ParameterType.FILE).isEmpty()) {
      request.body().fieldNames().forEachRemaining(this::checkProperty);
    }
  }

  private void checkParameter(String name, List<String> values) {
    if (name.isEmpty()) {
      return;
    }
    if (names(Parameter.ParameterType.PROPERTY).contains(name)) {
      throw Refusal.badInput("Send `" + name + "` in the JSON body, and not in the address.");
    }
    requireKnown(
        name,
        "parameter",
        names(Parameter.ParameterType.PARAMETER, Parameter.ParameterType.REPEATED_PARAMETER));
    if (values.size() > 1 && names(Parameter.ParameterType.PARAMETER).contains(name)) {
      throw Refusal.badInput(
          "`%s` is given %s times. Send it once.".formatted(name, values.size()));
    }
  }

  private void checkProperty(String name) {
    requireKnown(name, "property", names(Parameter.ParameterType.PROPERTY));
  }

  private static void requireKnown(String name, String noun, List<String> known) {
    if (!known.contains(name)) {
      String mend = known.isEmpty() ? "It takes none." : Suggestions.choose(name, known);
      throw Refusal.badInput(
          "This route has no %s %s. %s".formatted(noun, Texts.quote(name), mend));
    }
  }

  private List<String> names(Parameter.ParameterType... kinds) {
    return route.inputs().stream()
        .filter(input -> Stream.of(kinds).anyMatch(input.kind()::equals))
        .map(Parameter::name)
        .toList();
  }
}
