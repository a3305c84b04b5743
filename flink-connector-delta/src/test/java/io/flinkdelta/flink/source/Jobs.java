package io.flinkdelta.flink.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.Sql;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/** Starts and ends checkpointed jobs on a test's cluster. */
record Jobs(MiniCluster cluster, Path folder, Map<String, String> settings) {
    /** Takes null for a job without state. */
    JobClient submit(int parallelism, String state, Consumer<StreamTableEnvironment> pipeline) throws Exception {
        Configuration all = Configuration.fromMap(Sql.LOST_CHECKPOINTS_EXPIRE);
        all.addAll(Configuration.fromMap(settings));
        all.setString(
                "execution.checkpointing.dir",
                folder.resolve("checkpoints").toUri().toString());
        all.setString("execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION");
        if (state != null) {
            all.setString("execution.state-recovery.path", state);
        }
        StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment(all);
        StreamTableEnvironment tables = StreamTableEnvironment.create(environment);
        environment.setParallelism(parallelism);
        tables.getConfig().set("parallelism.default", String.valueOf(parallelism));
        pipeline.accept(tables);
        JobClient job = environment.executeAsync();
        CommonTestUtils.waitUntilCondition(() -> job.getJobStatus().get() != JobStatus.INITIALIZING);

        // A job that ignored its state would start over, and end with the same rows.
        AccessExecutionGraph graph = cluster.getExecutionGraph(job.getJobID()).get();
        assertThat(graph.getAllVertices().values()).allMatch(vertex -> vertex.getParallelism() == parallelism);
        assertThat(graph.getCheckpointStatsSnapshot().getLatestRestoredCheckpoint() != null)
                .as("is restored")
                .isEqualTo(state != null);
        return job;
    }

    /** Returns the path of its last checkpoint. */
    String cancel(JobClient job) throws Exception {
        job.cancel().get();
        CommonTestUtils.waitForJobStatus(job, List.of(JobStatus.CANCELED));
        return CommonTestUtils.getLatestCompletedCheckpointPath(job.getJobID(), cluster)
                .orElseThrow();
    }
}
