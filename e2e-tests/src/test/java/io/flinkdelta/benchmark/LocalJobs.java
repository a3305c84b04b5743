package io.flinkdelta.benchmark;

import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;

/** Runs Flink in this JVM, on the loopback address alone. */
final class LocalJobs {
    private LocalJobs() {}

    static TableEnvironment session(RuntimeExecutionMode mode, int parallelism) {
        Configuration settings = Configuration.fromMap(Map.of(
                "execution.target",
                "local",
                "execution.runtime-mode",
                mode.name(),
                "parallelism.default",
                Integer.toString(parallelism)));
        Stream.of(
                        "rest.address",
                        "rest.bind-address",
                        "jobmanager.rpc.address",
                        "jobmanager.bind-host",
                        "taskmanager.host",
                        "taskmanager.bind-host")
                .forEach(key -> settings.setString(key, "127.0.0.1"));
        return TableEnvironment.create(settings);
    }
}
