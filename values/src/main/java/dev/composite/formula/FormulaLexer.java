package dev.composite.formula;

import dev.composite.config.value.Texts;
import dev.composite.config.value.ValueException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a formula into tokens. */
final class FormulaLexer {
  /** In quotes or brackets, the closing character stands for itself if it is doubled. */
  enum LexemeKind {
    NUMBER("(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?"),
    TEXT("\"(?:[^\"]|\"\")*+\"|'(?:[^']|'')*+'"),
    WORD("[\\p{L}_][\\p{L}\\p{M}\\p{N}_.]*"),
    BRACKETED_NAME("\\[(?:[^]]|]])*+]"),
    SYMBOL("<>|<=|>=|!=|==|&&|\\|\\||[-+*/^&=<>(),]"),
    END("\\z");

    private final Pattern pattern;

    LexemeKind(String pattern) {
      this.pattern = Pattern.compile(pattern);
    }
  }

  /** A token, and the position of its first character, from 1. */
  record Lexeme(LexemeKind kind, String text, int position) {
    boolean isSymbol(String symbol) {
      return kind == LexemeKind.SYMBOL && text.equals(symbol);
    }

    boolean isWord(String word) {
      return kind == LexemeKind.WORD && text.equalsIgnoreCase(word);
    }
  }

  private final String formula;
  private int offset;

  FormulaLexer(String formula) {
    this.formula = formula;
  }

  Lexeme next() {
    while (offset < formula.length()
        && Texts.trim(formula.substring(offset, offset + 1)).isEmpty()) {
      offset++;
    }
    for (LexemeKind kind : LexemeKind.values()) {
      Matcher match = kind.pattern.matcher(formula).region(offset, formula.length());
      if (match.lookingAt()) {
        offset = match.end();
        boolean isEnclosed = kind == LexemeKind.TEXT || kind == LexemeKind.BRACKETED_NAME;
        return new Lexeme(
            kind, isEnclosed ? content(match.group()) : match.group(), match.start() + 1);
      }
    }
    throw new ValueException(fault(Character.toString(formula.codePointAt(offset))));
  }

  /** Whether a parenthesis follows the last token at once, which makes a word a call. */
  boolean isAtParenthesis() {
    return formula.startsWith("(", offset);
  }

  private static String content(String enclosed) {
    String closing = enclosed.substring(enclosed.length() - 1);
    return enclosed.substring(1, enclosed.length() - 1).replace(closing + closing, closing);
  }

  private String fault(String character) {
    if ("\"'[".contains(character)) {
      return "what opens at character %s is never closed. Add the closing %s."
          .formatted(offset + 1, character.replace('[', ']'));
    }
    return ("`%s` at character %s has no meaning here. Put text in \"quotes\", a name with spaces"
            + " or signs in [brackets], and commas between arguments.")
        .formatted(character, offset + 1);
  }
}
