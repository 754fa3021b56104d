package dev.composite.formula;

import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes the names in a formula's text, and leaves the rest of it as it is. */
public final class FormulaNames {
  private static final String BARE = "[\\p{L}_][\\p{L}\\p{N}_.]*+";
  private static final Pattern TOKEN =
      Pattern.compile(
          "\"[^\"]*+\"|'[^']*+'|\\d[\\w.]*+|"
              + BARE
              + "\\s*+\\(|\\[(?<quoted>(?:[^]]++|]])*+)]|(?<bare>"
              + BARE
              + ")");

  private FormulaNames() {}

  /** In brackets, if it needs them. */
  public static String write(String name) {
    return name.matches(BARE) && !name.matches("(?i)and|or|not|true|false|null")
        ? name
        : "[" + name.replace("]", "]]") + "]";
  }

  public static String rename(String formula, UnaryOperator<String> newName) {
    Matcher tokens = TOKEN.matcher(formula);
    return tokens.replaceAll(
        token -> {
          String quoted = tokens.group("quoted");
          String name = quoted == null ? tokens.group("bare") : quoted.replace("]]", "]");
          boolean stays = name == null || newName.apply(name).equals(name);
          return Matcher.quoteReplacement(stays ? token.group() : write(newName.apply(name)));
        });
  }
}
