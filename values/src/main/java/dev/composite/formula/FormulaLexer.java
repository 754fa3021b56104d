package dev.composite.formula;

import dev.composite.config.value.Texts;
import dev.composite.config.value.ValueException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a formula into tokens. */
final class FormulaLexer {
  enum LexemeKind {
    NUMBER,
    TEXT,
    WORD,
    BRACKETED_NAME,
    SYMBOL,
    END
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

  private static final Pattern NUMBER = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");
  private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\p{M}\\p{N}_.]*");
  private static final Pattern SYMBOL = Pattern.compile("<>|<=|>=|!=|==|&&|\\|\\||[-+*/^&=<>(),]");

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
    if (offset == formula.length()) {
      return new Lexeme(LexemeKind.END, "", offset + 1);
    }
    char first = formula.charAt(offset);
    if (first == '"' || first == '\'') {
      return enclosed(LexemeKind.TEXT, first);
    }
    if (first == '[') {
      return enclosed(LexemeKind.BRACKETED_NAME, ']');
    }
    return match(LexemeKind.NUMBER, NUMBER)
        .or(() -> match(LexemeKind.WORD, WORD))
        .or(() -> match(LexemeKind.SYMBOL, SYMBOL))
        .orElseThrow(this::unexpectedCharacter);
  }

  /** Whether a parenthesis follows the last token at once, which makes a word a call. */
  boolean isAtParenthesis() {
    return formula.startsWith("(", offset);
  }

  private Optional<Lexeme> match(LexemeKind kind, Pattern pattern) {
    Matcher matcher = pattern.matcher(formula).region(offset, formula.length());
    if (!matcher.lookingAt()) {
      return Optional.empty();
    }
    offset = matcher.end();
    return Optional.of(new Lexeme(kind, matcher.group(), matcher.start() + 1));
  }

  /** Reads up to the closing character. Doubled, that character stands for itself. */
  private Lexeme enclosed(LexemeKind kind, char closing) {
    int position = ++offset;
    StringBuilder text = new StringBuilder();
    while (offset < formula.length()) {
      char character = formula.charAt(offset++);
      if (character == closing) {
        if (offset == formula.length() || formula.charAt(offset) != closing) {
          return new Lexeme(kind, text.toString(), position);
        }
        offset++;
      }
      text.append(character);
    }
    throw new ValueException(
        "what opens at character %s is never closed. Add the closing %s."
            .formatted(position, closing));
  }

  private ValueException unexpectedCharacter() {
    return new ValueException(
        ("`%s` at character %s has no meaning here. Put text in \"quotes\", a name with spaces or"
                + " signs in [brackets], and commas between arguments.")
            .formatted(Character.toString(formula.codePointAt(offset)), offset + 1));
  }
}
