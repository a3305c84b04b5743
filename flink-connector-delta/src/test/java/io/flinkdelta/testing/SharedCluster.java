package io.flinkdelta.testing;

import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.testutils.MiniClusterResource;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.streaming.util.TestStreamEnvironment;
import org.apache.flink.util.function.FunctionUtils;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/**
 * Runs a test's jobs on one MiniCluster that lives as long as the JVM, because a start costs more than most tests. A
 * test that needs the cluster itself declares a {@link MiniCluster} parameter.
 */
public final class SharedCluster extends TypeBasedParameterResolver<MiniCluster>
        implements BeforeEachCallback, AfterEachCallback {
    private static final int SLOTS = 4;

    /** JUnit closes it after the last test. */
    private record Running(MiniClusterResource resource) implements AutoCloseable {
        static Running start() throws Exception {
            MiniClusterResource resource = new MiniClusterResource(
                    settings(Map.of("metrics.reporter.test.factory.class", Metrics.class.getName()))
                            .build());
            resource.before();
            return new Running(resource);
        }

        @Override
        public void close() {
            resource.after();
        }
    }

    /** Returns the settings of a cluster that listens on the loopback interface only. */
    public static MiniClusterResourceConfiguration.Builder settings(Map<String, String> more) {
        Configuration settings = Configuration.fromMap(more);
        Stream.of(
                        "rest.address",
                        "rest.bind-address",
                        "jobmanager.rpc.address",
                        "jobmanager.bind-host",
                        "taskmanager.host",
                        "taskmanager.bind-host")
                .forEach(key -> settings.setString(key, "127.0.0.1"));
        return new MiniClusterResourceConfiguration.Builder()
                .setConfiguration(settings)
                .setNumberSlotsPerTaskManager(SLOTS);
    }

    private static MiniClusterResource resource(ExtensionContext context) {
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(
                        Running.class, FunctionUtils.uncheckedFunction(key -> Running.start()), Running.class)
                .resource();
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        TestStreamEnvironment.setAsContext(resource(context).getMiniCluster(), SLOTS);
    }

    /** A job that a failed test left running would keep its slots from all later tests. */
    @Override
    public void afterEach(ExtensionContext context) {
        TestStreamEnvironment.unsetAsContext();
        resource(context).cancelAllJobs();
    }

    @Override
    public MiniCluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return resource(context).getMiniCluster();
    }
}
