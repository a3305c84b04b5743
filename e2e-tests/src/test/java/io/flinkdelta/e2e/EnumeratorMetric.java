package io.flinkdelta.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Predicate;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.RestOptions;

/** Queries a metric of a job's first source with the requests that docs/monitoring.md gives. */
record EnumeratorMetric(LocalCluster cluster, JobID job, String name) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Fails until the REST API has fetched the metric from the JobManager. */
    long read() throws IOException {
        String rest = "http://127.0.0.1:" + cluster.configuration().get(RestOptions.PORT);
        String vertex = get(rest + "/jobs/" + job).at("/vertices/0/id").asText();
        List<String> requests = DocumentedSql.blocks("docs/monitoring.md", "sh")
                .get(0)
                .lines()
                .map(line -> line.replaceAll("^curl |\"", "")
                        .replace("$REST", rest)
                        .replace("$JOB", job.toString())
                        .replace("$VERTEX", vertex))
                .toList();
        List<String> all = get(requests.get(0)).findValuesAsText("id");
        Predicate<String> isWanted = id -> id.endsWith(".coordinator.enumerator." + name);
        assertThat(all).anyMatch(isWanted);
        String id = URLEncoder.encode(all.stream().filter(isWanted).findFirst().orElseThrow(), StandardCharsets.UTF_8);
        return Long.parseLong(
                get(requests.get(1).replace("$METRIC", id)).at("/0/value").asText());
    }

    private static JsonNode get(String url) throws IOException {
        try (InputStream body = URI.create(url).toURL().openStream()) {
            return JSON.readTree(body);
        }
    }
}
