package io.flinkdelta.e2e;

import java.util.List;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.program.ClusterClient;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.runtime.client.JobStatusMessage;

/**
 * What a failed test leaves on a shared cluster. Its jobs would keep the slots, and every later test would wait for
 * them.
 */
final class ClusterCleanup {
    private ClusterCleanup() {}

    static void end(LocalCluster cluster) throws Exception {
        cluster.endClients();
        try (ClusterClient<String> client = new RestClusterClient<>(cluster.configuration(), "local")) {
            for (List<JobID> jobs = running(client); !jobs.isEmpty(); jobs = running(client)) {
                for (JobID job : jobs) {
                    // Flink refuses to cancel a job that has ended meanwhile. The next listing decides.
                    client.cancel(job).exceptionally(refusal -> null).get();
                }
                Thread.sleep(100);
            }
        }
    }

    private static List<JobID> running(ClusterClient<String> client) throws Exception {
        return client.listJobs().get().stream()
                .filter(job -> !job.getJobState().isGloballyTerminalState())
                .map(JobStatusMessage::getJobId)
                .toList();
    }
}
