package io.flinkdelta.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.types.logical.RowType;

/**
 * A table of short rows, in files of a million. Version 1 adds them. Its first three columns are those of
 * {@link Query#THREE}.
 */
record Accounts(Path root, int files) {
    static final RowType TYPE = RowFiles.type("id BIGINT, balance DECIMAL(15, 2), opened DATE, name STRING");
    static final int ROWS_PER_FILE = 1_000_000;

    /** One row in this many is changed by a rewrite. */
    static final int CHANGED = 128;

    static Accounts of(Path folder, int files) {
        return new Accounts(folder.resolve("accounts-" + files), files);
    }

    long rows() {
        return (long) files * ROWS_PER_FILE;
    }

    static GenericRowData row(long id, long version) {
        long cents = new SplittableRandom(id).nextInt(10_000_000) + (id % CHANGED == 0 ? version : 0);
        return RowFiles.row(id, DecimalData.fromUnscaledLong(cents, 15, 2), (int) (id % 3650), "account " + id);
    }

    long sum(long version) {
        return LongStream.range(0, rows())
                .map(id -> Query.THREE.sum(row(id, version)))
                .sum();
    }

    /**
     * Version 2 rewrites every file, and keeps the order of the rows. Version 3 also moves them to other files, as the
     * join of a MERGE does.
     */
    void write() throws IOException {
        TableWriter writer = new TableWriter(root, TYPE);
        for (long version = 1; version <= 3; version++) {
            for (int file = 0; file < files; file++) {
                long current = version;
                long step = version < 3 ? 1 : 1_000_003;
                writer.add(
                        name(version, file),
                        LongStream.range((long) file * ROWS_PER_FILE, (file + 1L) * ROWS_PER_FILE)
                                .mapToObj(n -> row(n * step % rows(), current)));
            }
            for (int file = 0; version > 1 && file < files; file++) {
                writer.remove(name(version - 1, file));
            }
            writer.commit();
        }
    }

    static String name(long version, int file) {
        return version + "-" + file + ".parquet";
    }

    TableEnvironment declare(RuntimeExecutionMode mode, String options) {
        TableEnvironment session = LocalJobs.session(mode, 1);
        session.executeSql(
                "CREATE TABLE t (%s, PRIMARY KEY (id) NOT ENFORCED) WITH ('connector' = 'delta', 'path' = '%s', %s)"
                        .formatted(RowFiles.columns(TYPE), root, options));
        return session;
    }
}
