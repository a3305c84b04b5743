package io.flinkdelta.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.Assertions;

/** The rows of a streaming query, as they come. Each call waits, so a test that uses it needs a timeout. */
public final class RunningQuery implements AutoCloseable {
    private final JobClient job;
    private final CloseableIterator<Row> rows;

    RunningQuery(TableResult result) {
        job = result.getJobClient().orElseThrow();
        rows = result.collect();
    }

    public JobClient job() {
        return job;
    }

    /** The next rows as {@link Sql#query} gives them. One that is no insert has its kind, such as {@code -D[7]}. */
    public List<String> take(int count) {
        return Stream.generate(rows::next).limit(count).map(Sql::text).toList();
    }

    /** The rows up to the job's end. */
    public List<String> rest() {
        List<String> rest = new ArrayList<>();
        rows.forEachRemaining(row -> rest.add(Sql.text(row)));
        return rest;
    }

    /** Asserts that the job fails before another row. Returns an assertion on the message of the connector's error. */
    public AbstractStringAssert<?> assertFailsNext() {
        Throwable thrown = Assertions.catchThrowable(() -> Assertions.fail("Another row came: " + rows.next()));
        return assertThat(Sql.ownMessage(thrown));
    }

    @Override
    public void close() throws Exception {
        rows.close();
    }
}
