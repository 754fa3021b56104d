package dev.composite.console.assistant;

import static dev.composite.console.assistant.AssistantServer.JSON;
import static dev.composite.console.assistant.AssistantServer.NAME;
import static dev.composite.console.assistant.AssistantServer.VERSION;

import dev.composite.console.http.Route;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpSyncResponse;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.modern.server.feature.McpSyncTool;
import io.modelcontextprotocol.modern.server.feature.McpSyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import io.modelcontextprotocol.modern.server.transport.HttpServletMcpTransport;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The revisions from 2026-07-28 on, in which each request says which one it follows. */
final class ModernProtocol {
  /** A {@link Tool} checks its arguments itself, so that it can name the one that was meant. */
  private static final JsonSchemaValidator LEFT_TO_THE_TOOL =
      (schema, arguments) -> JsonSchemaValidator.ValidationResponse.asValid("");

  private record Repository(List<McpSyncTool> tools) implements McpSyncToolRepository {
    @Override
    public ToolsPage list(McpRequestContext context, String cursor) {
      return ToolsPage.of(tools.stream().map(McpSyncTool::definition).toList());
    }

    @Override
    public @Nullable McpSyncTool find(McpRequestContext context, String name) {
      return tools.stream()
          .filter(tool -> tool.definition().name().equals(name))
          .findFirst()
          .orElse(null);
    }
  }

  private final McpServer server;

  ModernProtocol(List<Tool> tools) {
    Repository repository = new Repository(tools.stream().map(ModernProtocol::offer).toList());
    server =
        McpServer.builder()
            .serverInfo(McpSchema.Implementation.builder(NAME, VERSION).build())
            .instructions(AssistantServer.INSTRUCTIONS)
            .jsonMapper(JSON)
            .feature(
                ToolsFeature.ofSync(
                    repository, JSON, LEFT_TO_THE_TOOL, 0, McpSchema.CacheScope.PRIVATE))
            .build();
  }

  static boolean isFollowedBy(JSONRPCRequest request) {
    return request.params() instanceof Map<?, ?> parameters
        && parameters.get("_meta") instanceof Map<?, ?> meta
        && meta.containsKey(McpSchema.MetaKeys.PROTOCOL_VERSION);
  }

  Route.RouteAction overHttp() {
    HttpServletMcpTransport transport =
        HttpServletMcpTransport.builder(server)
            .jsonMapper(JSON)
            .endpoint(AssistantServer.PATH)
            .build();
    return request -> transport.service(request.context().req(), request.context().res());
  }

  /** No tool streams, so a reply is a result or an error. */
  JsonRpc.JSONRPCResponse answer(JSONRPCRequest request) {
    McpTransportResponse reply =
        server.handleBlocking(McpTransportContext.EMPTY, request).blockOptional().orElseThrow();
    return reply instanceof McpTransportResponse.Result result
        ? result.response()
        : ((McpTransportResponse.Error) reply).response();
  }

  private static McpSyncTool offer(Tool tool) {
    McpSchema.Tool described =
        McpSchema.Tool.builder(tool.name(), tool.inputSchema())
            .description(tool.description())
            .annotations(
                McpSchema.ToolAnnotations.builder().readOnlyHint(true).openWorldHint(false).build())
            .build();
    return McpSyncTool.of(
        described, (context, call) -> McpSyncResponse.result(result(tool.call(call.arguments()))));
  }

  private static McpSchema.CallToolResult result(Tool.ToolReply reply) {
    return McpSchema.CallToolResult.builder()
        .addContent(McpSchema.TextContent.builder(reply.text()).build())
        .isError(reply.isError())
        .build();
  }
}
