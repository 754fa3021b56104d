package dev.composite.console.assistant;

import static java.util.Objects.requireNonNull;

import dev.composite.console.http.Route;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.server.transport.HttpServletStatelessServerTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import io.modelcontextprotocol.spec.ProtocolVersions;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The revisions up to 2025-11-25, in which a client begins with {@code initialize}. */
record LegacyProtocol(List<Tool> tools) {
  static final List<String> REVISIONS =
      List.of(
          ProtocolVersions.MCP_2024_11_05,
          ProtocolVersions.MCP_2025_03_26,
          ProtocolVersions.MCP_2025_06_18,
          ProtocolVersions.MCP_2025_11_25);

  /** A transport that only takes the server's handler, for the caller to feed. */
  private static final class Direct implements McpStatelessServerTransport {
    private @Nullable McpStatelessServerHandler handler;

    @Override
    public void setMcpHandler(McpStatelessServerHandler handler) {
      this.handler = handler;
    }

    @Override
    public List<String> protocolVersions() {
      return REVISIONS;
    }

    @Override
    public Mono<Void> closeGracefully() {
      return Mono.empty();
    }
  }

  Route.RouteAction overHttp() {
    HttpServletStatelessServerTransport transport =
        HttpServletStatelessServerTransport.builder()
            .jsonMapper(AssistantServer.JSON)
            .messageEndpoint(AssistantServer.PATH)
            .build();
    start(transport);
    return request -> transport.service(request.context().req(), request.context().res());
  }

  Function<JsonRpc.JSONRPCRequest, JSONRPCResponse> direct() {
    Direct transport = new Direct();
    start(transport);
    McpStatelessServerHandler handler = requireNonNull(transport.handler);
    return request -> {
      McpSchema.JSONRPCRequest legacy =
          new McpSchema.JSONRPCRequest(request.method(), request.id(), request.params());
      McpSchema.JSONRPCResponse reply =
          handler.handleRequest(McpTransportContext.EMPTY, legacy).blockOptional().orElseThrow();
      return reply.error() == null
          ? JSONRPCResponse.result(reply.id(), reply.result())
          : StdioSession.error(reply.id(), reply.error().code(), reply.error().message());
    };
  }

  private void start(McpStatelessServerTransport transport) {
    McpServer.StatelessSyncSpecification server =
        McpServer.sync(transport)
            .serverInfo(AssistantServer.NAME, AssistantServer.VERSION)
            .instructions(AssistantServer.INSTRUCTIONS)
            .jsonMapper(AssistantServer.JSON)
            .capabilities(McpSchema.ServerCapabilities.builder().tools(false).build())
            .validateToolInputs(false)
            .immediateExecution(true);
    tools.forEach(tool -> server.toolCall(describe(tool), (context, call) -> answer(tool, call)));
    server.build();
  }

  private static McpSchema.Tool describe(Tool tool) {
    return McpSchema.Tool.builder(tool.name(), tool.inputSchema())
        .description(tool.description())
        .annotations(
            McpSchema.ToolAnnotations.builder().readOnlyHint(true).openWorldHint(false).build())
        .build();
  }

  private static McpSchema.CallToolResult answer(Tool tool, McpSchema.CallToolRequest call) {
    Tool.ToolReply reply = tool.call(call.arguments());
    return McpSchema.CallToolResult.builder()
        .addTextContent(reply.text())
        .isError(reply.isError())
        .build();
  }
}
