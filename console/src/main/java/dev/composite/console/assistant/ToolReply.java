package dev.composite.console.assistant;

import static java.util.Objects.requireNonNullElse;

import dev.composite.config.value.Json;
import dev.composite.config.value.ValueException;
import dev.composite.host.failure.Refusal;
import dev.composite.store.StoreException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a call of a tool gives. It is text, since a client would read numbers as doubles. */
record ToolReply(String text, boolean isError) {
  private static final Logger LOG = LoggerFactory.getLogger(ToolReply.class);

  static ToolReply of(Tool tool, @Nullable Map<String, Object> given) {
    try {
      Tool.ToolArguments arguments = tool.check(requireNonNullElse(given, Map.of()));
      return new ToolReply(Json.write(tool.action().answer(arguments)), false);
    } catch (Refusal refusal) {
      return new ToolReply(refusal.detail(), true);
    } catch (ValueException misfit) {
      return new ToolReply(misfit.reason(), true);
    } catch (StoreException down) {
      return new ToolReply("The store does not answer. Try again later.", true);
    } catch (InterruptedException cancelled) {
      return new ToolReply("The call was cancelled.", true);
    } catch (Exception failure) {
      LOG.error("The tool {} failed", tool.name(), failure);
      return new ToolReply("Something went wrong. The details are in the server's log.", true);
    }
  }
}
