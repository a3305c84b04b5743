package io.flinkdelta.benchmark;

import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.table.api.TableEnvironment;

/** Runs Flink in this JVM, on the loopback address alone. */
final class LocalJobs {
    private LocalJobs() {}

    /** Each job of the session starts a cluster of its own. */
    static TableEnvironment session(RuntimeExecutionMode mode, int parallelism) {
        Configuration settings = onLoopback();
        settings.setString("execution.target", "local");
        settings.setString("execution.runtime-mode", mode.name());
        settings.setString("parallelism.default", Integer.toString(parallelism));
        return TableEnvironment.create(settings);
    }

    /** Returns a batch session of one task on a running cluster. */
    static TableEnvironment session(MiniCluster cluster) {
        Configuration settings = onLoopback();
        settings.setString("execution.target", "remote");
        settings.setString(
                "rest.port", Integer.toString(cluster.getRestAddress().join().getPort()));
        settings.setString("execution.runtime-mode", "batch");
        settings.setString("parallelism.default", "1");
        return TableEnvironment.create(settings);
    }

    static MiniCluster startCluster() throws Exception {
        Configuration settings = onLoopback();
        settings.setString("rest.bind-port", "0");
        MiniCluster cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(settings)
                .build());
        cluster.start();
        return cluster;
    }

    private static Configuration onLoopback() {
        Configuration settings = new Configuration();
        Stream.of(
                        "rest.address",
                        "rest.bind-address",
                        "jobmanager.rpc.address",
                        "jobmanager.bind-host",
                        "taskmanager.host",
                        "taskmanager.bind-host")
                .forEach(key -> settings.setString(key, "127.0.0.1"));
        return settings;
    }
}
