package io.flinkdelta.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.api.common.JobID;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;
import org.apache.flink.table.api.TableResult;

/** Runs queries, and reads the counters of their sources. Flink finds it as a service, and reports to it. */
public final class Metrics implements MetricReporterFactory, MetricReporter {
    private static final Map<String, Map<String, List<Counter>>> BY_JOB = new ConcurrentHashMap<>();

    private static final Map<String, Map<String, List<Metric>>> ALL_BY_JOB = new ConcurrentHashMap<>();

    /** A finished query. */
    public record Run(List<String> rows, Map<String, List<Counter>> counters) {
        /** The sum over all scans and readers. */
        public long count(String metric) {
            assertThat(counters).containsKey(metric);
            return counters.get(metric).stream().mapToLong(Counter::getCount).sum();
        }

        public int readers() {
            return counters.get("numRowsSkipped").size();
        }
    }

    /** Runs a query of {@code t}, and asserts that it gives the same rows with skipping off. */
    public static Run runBothWays(Sql sql, String query) {
        Run run = run(sql, query);
        String hinted = query.replace("FROM t", "FROM t /*+ OPTIONS('scan.skipping.enabled' = 'false') */");
        Run off = run(sql, hinted);
        assertThat(run.rows()).as(query).containsExactlyInAnyOrderElementsOf(off.rows());
        assertThat(off.count("numFilesToRead")).isEqualTo(off.count("numFilesSeen"));
        assertThat(off.count("numRowsSkipped")).isZero();
        return run;
    }

    public static Run run(Sql sql, String query) {
        TableResult result = sql.session().executeSql(query);
        List<String> rows = Sql.text(result);
        String job = result.getJobClient().orElseThrow().getJobID().toString();
        return new Run(rows, BY_JOB.remove(job));
    }

    /** The values that a job's operators have for a gauge or a counter. */
    public static List<Long> values(JobID job, String metric) {
        return ALL_BY_JOB.getOrDefault(job.toString(), Map.of()).getOrDefault(metric, List.of()).stream()
                .map(found -> found instanceof Counter counter
                        ? counter.getCount()
                        : ((Number) ((Gauge<?>) found).getValue()).longValue())
                .toList();
    }

    /** Returns the names of the metrics of a job's sources. */
    public static Set<String> names(JobID job) {
        return Set.copyOf(ALL_BY_JOB.getOrDefault(job.toString(), Map.of()).keySet());
    }

    @Override
    public MetricReporter createMetricReporter(Properties settings) {
        return this;
    }

    @Override
    public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
        String job = group.getAllVariables().get("<job_id>");
        if (job != null
                && group.getAllVariables().getOrDefault("<operator_name>", "").matches("(?s)Source.*|DeltaSequencer")) {
            ALL_BY_JOB
                    .computeIfAbsent(job, unused -> new ConcurrentHashMap<>())
                    .computeIfAbsent(name, unused -> new CopyOnWriteArrayList<>())
                    .add(metric);
        }
        if (job != null && metric instanceof Counter counter && name.matches("num(Files|Row|Variant).*")) {
            BY_JOB.computeIfAbsent(job, unused -> new ConcurrentHashMap<>())
                    .computeIfAbsent(name, unused -> new CopyOnWriteArrayList<>())
                    .add(counter);
        }
    }

    @Override
    public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {
        // A gauge keeps its whole task in memory.
        String job = group.getAllVariables().getOrDefault("<job_id>", "");
        List<Metric> named = ALL_BY_JOB.getOrDefault(job, Map.of()).get(name);
        if (named != null) {
            named.remove(metric);
        }
    }

    @Override
    public void open(MetricConfig settings) {}

    @Override
    public void close() {}
}
