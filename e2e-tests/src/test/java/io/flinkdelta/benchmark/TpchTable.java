package io.flinkdelta.benchmark;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.utils.ProjectedRowData;
import org.apache.flink.table.types.logical.RowType;

/**
 * A table of {@link Tpch} rows. Version 1 adds its files. Version 2 deletes one in a hundred at random
 * with deletion vectors.
 */
record TpchTable(Path root) {
    static final int FILES = 6;
    static final long WHOLE = 1;
    static final long WITH_DELETIONS = 2;

    static TpchTable of(Path folder, Query query) {
        return new TpchTable(folder.resolve(query == Query.NESTED ? "orders" : "lineitem"));
    }

    /** Writes both tables, unless they are there. */
    static void write(Path folder) throws IOException {
        of(folder, Query.ALL).write(List.of(Query.ALL, Query.THREE));
        of(folder, Query.NESTED).write(List.of(Query.NESTED));
    }

    private void write(List<Query> queries) throws IOException {
        if (Files.exists(answers())) {
            return;
        }
        RowType type = queries.get(0).table;
        TableWriter writer = new TableWriter(root, type);
        Map<String, Long> answers = new TreeMap<>();
        int[] sizes = new int[FILES];
        for (int file = 0; file < FILES; file++) {
            List<GenericRowData> rows =
                    type.equals(Tpch.ORDER) ? Tpch.orders(file, FILES) : Tpch.lineItems(file, FILES);
            writer.add(name(file), rows.stream());
            sizes[file] = rows.size();
            queries.forEach(query -> addUp(query, rows, answers));
        }
        writer.commit();
        for (int file = 0; file < FILES; file++) {
            writer.delete(name(file), sizes[file], TpchTable::isDeleted);
        }
        writer.commit();
        Files.write(answers(), answers.entrySet().stream().map(Object::toString).toList());
    }

    private static void addUp(Query query, List<GenericRowData> rows, Map<String, Long> answers) {
        ProjectedRowData projected = ProjectedRowData.from(
                query.columns.stream().mapToInt(column -> column).toArray());
        for (int index = 0; index < rows.size(); index++) {
            long sum = query.sum(projected.replaceRow(rows.get(index)));
            for (long version = WHOLE; version <= (isDeleted(index) ? WHOLE : WITH_DELETIONS); version++) {
                answers.merge(query.name() + version, sum, Long::sum);
                answers.merge(query + "-rows" + version, 1L, Long::sum);
            }
        }
    }

    private static boolean isDeleted(long index) {
        return new SplittableRandom(index).nextInt(100) == 0;
    }

    private static String name(int file) {
        return file + ".parquet";
    }

    List<Path> files() {
        return IntStream.range(0, FILES)
                .mapToObj(file -> root.resolve(name(file)))
                .toList();
    }

    /** Computes the expected sum from the generator, not from a file. */
    long sum(Query query, long version) throws IOException {
        return answer(query.name() + version);
    }

    long rows(Query query, long version) throws IOException {
        return answer(query + "-rows" + version);
    }

    private long answer(String name) throws IOException {
        Properties answers = new Properties();
        answers.load(new StringReader(Files.readString(answers())));
        return Long.parseLong(answers.getProperty(name));
    }

    private Path answers() {
        return root.resolve("_answers");
    }
}
