package dev.composite.console.assistant;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import io.modelcontextprotocol.modern.McpStdio;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers messages, one a line, and goes on reading while tools run. The SDK's own transports drop
 * the replies that are due when the input ends, which a script that pipes its requests would miss.
 */
final class StdioSession {
  private static final Logger LOG = LoggerFactory.getLogger(StdioSession.class);
  private static final int CALLS_AT_ONCE = 8;

  private final Function<JSONRPCRequest, JSONRPCResponse> server;
  private final OutputStream output;
  private final ExecutorService callers = Executors.newFixedThreadPool(CALLS_AT_ONCE);
  private final Map<Object, Future<?>> calls = new ConcurrentHashMap<>();

  StdioSession(Function<JSONRPCRequest, JSONRPCResponse> server, OutputStream output) {
    this.server = server;
    this.output = output;
  }

  static JSONRPCResponse error(@Nullable Object id, int code, String message) {
    return JSONRPCResponse.error(id, new JSONRPCResponse.JSONRPCError(code, message));
  }

  /** Returns once the input has ended, and every call has been answered or cancelled. */
  void serve(InputStream input) {
    try {
      Reader lines = new BufferedReader(new InputStreamReader(input, UTF_8));
      for (String line = next(lines); line != null; line = next(lines)) {
        if (!line.isBlank()) {
          take(line);
        }
      }
      callers.shutdown();
      callers.awaitTermination(Long.MAX_VALUE, TimeUnit.DAYS);
    } catch (IOException | InterruptedException failure) {
      LOG.error("Standard input is no longer read", failure);
    } finally {
      callers.shutdownNow();
    }
  }

  private static @Nullable String next(Reader lines) throws IOException {
    return McpStdio.readLine(lines, McpStdio.DEFAULT_INPUT_MAX_SIZE);
  }

  private void take(String line) {
    JsonRpc.JSONRPCMessage message;
    try {
      message = JsonRpc.deserializeMessage(AssistantServer.JSON, line);
    } catch (JsonRpc.InvalidMessageException invalid) {
      send(error(invalid.id(), ErrorCodes.INVALID_REQUEST, "This is no JSON-RPC message."));
      return;
    } catch (IOException broken) {
      send(error(null, ErrorCodes.PARSE_ERROR, "This line is not JSON."));
      return;
    }
    if (message instanceof JSONRPCRequest request) {
      if (request.method().equals("tools/call")) {
        begin(request);
      } else {
        send(answer(request));
      }
    } else if (message instanceof JsonRpc.JSONRPCNotification notice
        && notice.method().equals("notifications/cancelled")
        && notice.params() instanceof Map<?, ?> parameters
        && parameters.get("requestId") != null) {
      cancel(McpStdio.idKey(parameters.get("requestId")));
    }
  }

  private void begin(JSONRPCRequest request) {
    Object id = McpStdio.idKey(request.id());
    Runnable answering =
        () -> {
          JSONRPCResponse reply = answer(request);
          if (calls.remove(id) != null) {
            send(reply);
          }
        };
    FutureTask<Boolean> call = new FutureTask<>(answering, true);
    if (calls.putIfAbsent(id, call) == null) {
      callers.execute(call);
    } else {
      send(error(request.id(), ErrorCodes.INVALID_REQUEST, "A call with this id is under way."));
    }
  }

  /** A call that is cancelled gets no reply. */
  private void cancel(Object id) {
    Future<?> call = calls.remove(id);
    if (call != null) {
      call.cancel(true);
    }
  }

  private JSONRPCResponse answer(JSONRPCRequest request) {
    try {
      return server.apply(request);
    } catch (IllegalArgumentException misfit) {
      return error(request.id(), ErrorCodes.INVALID_PARAMS, "`params` does not fit this method.");
    } catch (RuntimeException failure) {
      LOG.error("A request failed", failure);
      return error(request.id(), ErrorCodes.INTERNAL_ERROR, "The details are in the server's log.");
    }
  }

  private synchronized void send(JSONRPCResponse reply) {
    try {
      output.write(McpStdio.encodeLine(AssistantServer.JSON, reply));
      output.flush();
    } catch (IOException gone) {
      LOG.warn("A reply could not be written", gone);
    }
  }
}
