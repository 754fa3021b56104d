package dev.composite.config.value;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What spreadsheets show, and export, for a cell that has failed or is not yet worked out. */
public final class ErrorTexts {
  /** As Excel and Google Sheets write them in their commonest languages. */
  private static final Set<String> FOLDED =
      Stream.of(
              """
              #N/A|#REF!|#VALUE!|#DIV/0!|#NAME?|#NUM!|#NULL!|#ERROR!|#SPILL!|#CALC!|#BUSY!|#FIELD!
              #BLOCKED!|#CONNECT!|#UNKNOWN!|#GETTING_DATA
              #NV|#BEZUG!|#WERT!|#ZAHL!|#VALEUR!|#NOM?|#NOMBRE!|#NUL!
              #N/D|#¡REF!|#¡VALOR!|#¡DIV/0!|#¿NOMBRE?|#¡NUM!|#VALOR!|#NOME?|#RIF!|#VALORE!
              #N/B|#VERW!|#WAARDE!|#DEEL/0!|#NAAM?|#GETAL!|#Н/Д|#ССЫЛКА!|#ЗНАЧ!|#ДЕЛ/0!|#ИМЯ?
              Loading...|Loading…|Wird geladen...|Chargement...|Cargando...|Carregando...
              """
                  .split("[|\n]"))
          .map(Texts::fold)
          .collect(Collectors.toUnmodifiableSet());

  private ErrorTexts() {}

  /** Why a cell has no value, if it is such a text. */
  public static Optional<String> causeOf(Value cell) {
    return isOne(cell)
        ? Optional.of(Texts.quote(cell.text()) + " is what a spreadsheet shows for no value")
        : Optional.empty();
  }

  public static boolean isOne(Value cell) {
    return cell instanceof Value.Text text
        && looksLikeOne(text.text())
        && FOLDED.contains(Texts.fold(text.text()));
  }

  /** False only if a text holds none, which is quick to tell. */
  public static boolean mayBeIn(String text) {
    return text.indexOf('#') >= 0 || text.contains("...") || text.indexOf('…') >= 0;
  }

  /** Whether a message quotes one. */
  public static boolean isQuotedIn(String message) {
    if (!mayBeIn(message)) {
      return false;
    }
    String folded = Texts.fold(message);
    return FOLDED.stream().anyMatch(error -> folded.contains(Texts.quote(error)));
  }

  /** Every cell of a source is asked. */
  private static boolean looksLikeOne(String text) {
    char last = text.isEmpty() ? ' ' : text.charAt(text.length() - 1);
    return last == '.' || last == '…' || (!text.isEmpty() && text.charAt(0) == '#');
  }
}
