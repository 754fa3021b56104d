package dev.composite.console.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.http.Context;

/** Renders the templates, which escape all that they are given. */
final class Views {
  private static final TemplateEngine TEMPLATES =
      TemplateEngine.createPrecompiled(ContentType.Html);

  private Views() {}

  static void render(Context context, String template, Object model) {
    StringOutput html = new StringOutput();
    TEMPLATES.render(template + ".jte", model, html);
    context.contentType("text/html; charset=utf-8").result(html.toString().getBytes(UTF_8));
  }
}
