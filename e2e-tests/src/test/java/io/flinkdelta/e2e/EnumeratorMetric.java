package io.flinkdelta.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.OptionalLong;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.RestOptions;

/** Queries a metric of a job's first source with the requests that docs/monitoring.md gives. */
record EnumeratorMetric(LocalCluster cluster, JobID job, String name) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Returns nothing until the REST API has fetched the metric from the JobManager. */
    OptionalLong read() throws IOException {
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
        for (String id : get(requests.get(0)).findValuesAsText("id")) {
            if (id.matches("Source__accounts\\[\\d+]\\.enumerator\\." + name)) {
                return OptionalLong.of(
                        get(requests.get(1).replace("$METRIC", URLEncoder.encode(id, StandardCharsets.UTF_8)))
                                .at("/0/value")
                                .asLong());
            }
        }
        return OptionalLong.empty();
    }

    private static JsonNode get(String url) throws IOException {
        try (InputStream body = URI.create(url).toURL().openStream()) {
            return JSON.readTree(body);
        }
    }
}
