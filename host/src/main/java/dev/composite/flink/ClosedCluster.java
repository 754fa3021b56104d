package dev.composite.flink;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.BlobServerOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.runtime.blob.BlobServer;
import org.apache.flink.runtime.clusterframework.types.ResourceID;
import org.apache.flink.runtime.dispatcher.DispatcherGateway;
import org.apache.flink.runtime.dispatcher.SessionDispatcherFactory;
import org.apache.flink.runtime.dispatcher.runner.DefaultDispatcherRunnerFactory;
import org.apache.flink.runtime.entrypoint.component.DefaultDispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.entrypoint.component.DispatcherResourceManagerComponent;
import org.apache.flink.runtime.entrypoint.component.DispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.heartbeat.HeartbeatServices;
import org.apache.flink.runtime.metrics.MetricRegistry;
import org.apache.flink.runtime.metrics.MetricRegistryConfiguration;
import org.apache.flink.runtime.metrics.MetricRegistryImpl;
import org.apache.flink.runtime.metrics.ReporterSetup;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.resourcemanager.StandaloneResourceManagerFactory;
import org.apache.flink.runtime.rest.RestEndpointFactory;
import org.apache.flink.runtime.rest.handler.RestHandlerConfiguration;
import org.apache.flink.runtime.rest.handler.RestHandlerSpecification;
import org.apache.flink.runtime.rpc.FatalErrorHandler;
import org.apache.flink.runtime.rpc.RpcService;
import org.apache.flink.runtime.security.token.DelegationTokenManager;
import org.apache.flink.runtime.webmonitor.WebMonitorEndpoint;
import org.apache.flink.runtime.webmonitor.retriever.MetricQueryServiceRetriever;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelInboundHandler;

/**
 * A mini cluster that listens on no port once it has started. Flink always binds one for its REST
 * API and one for its blob server, and neither asks who is calling. One process needs neither, so
 * the first gets no routes, and both are closed before there is any job.
 */
final class ClosedCluster extends MiniCluster {
  ClosedCluster(Configuration settings, int slots) {
    super(
        new MiniClusterConfiguration.Builder()
            // A task would fetch a large deployment from the blob server.
            .setConfiguration(
                settings.clone().set(BlobServerOptions.OFFLOAD_MINSIZE, Integer.MAX_VALUE))
            .setNumTaskManagers(1)
            .setNumSlotsPerTaskManager(slots)
            .build());
  }

  /** Only the REST API asks the query service, which is sent a message for each task's metrics. */
  @Override
  protected MetricRegistryImpl createMetricRegistry(Configuration settings, long largestMessage) {
    ReporterSetup progress =
        new ReporterSetup(
            "progress",
            new MetricConfig(),
            new ProgressReporter(),
            (metric, name, scope) -> true,
            Map.of());
    return new MetricRegistryImpl(
        MetricRegistryConfiguration.fromConfiguration(settings, largestMessage),
        List.of(progress)) {
      @Override
      public void startQueryService(RpcService rpc, ResourceID resource) {
        CompletableFuture<Void> unused = rpc.closeAsync();
      }
    };
  }

  @Override
  protected Collection<? extends DispatcherResourceManagerComponent>
      createDispatcherResourceManagerComponents(
          Configuration settings,
          RpcServiceFactory rpc,
          BlobServer blobs,
          HeartbeatServices heartbeats,
          DelegationTokenManager tokens,
          MetricRegistry metrics,
          MetricQueryServiceRetriever metricQueries,
          FatalErrorHandler onFatalError)
          throws Exception {
    blobs.close(); // Its folder stays, which is all that the dispatcher uses.
    return super.createDispatcherResourceManagerComponents(
        settings, rpc, blobs, heartbeats, tokens, metrics, metricQueries, onFatalError);
  }

  @Override
  protected DispatcherResourceManagerComponentFactory
      createDispatcherResourceManagerComponentFactory() {
    return new DefaultDispatcherResourceManagerComponentFactory(
        DefaultDispatcherRunnerFactory.createSessionRunner(SessionDispatcherFactory.INSTANCE),
        StandaloneResourceManagerFactory.getInstance(),
        closedEndpoint());
  }

  private static RestEndpointFactory<DispatcherGateway> closedEndpoint() {
    return (settings, dispatcher, resources, blobs, executor, metrics, election, onFatalError) -> {
      RestHandlerConfiguration handlers = RestHandlerConfiguration.fromConfiguration(settings);
      return new WebMonitorEndpoint<>(
          dispatcher,
          settings,
          handlers,
          resources,
          blobs,
          executor,
          metrics,
          election,
          RestEndpointFactory.createExecutionGraphCache(handlers),
          onFatalError) {
        @Override
        protected List<Tuple2<RestHandlerSpecification, ChannelInboundHandler>> initializeHandlers(
            CompletableFuture<String> address) {
          return new ArrayList<>(); // Flink sorts it.
        }

        @Override
        public void startInternal() {
          CompletableFuture<Void> unused = closeAsync();
        }
      };
    };
  }
}
