package io.flinkdelta.flink.table.pushdown;

import static java.util.stream.Collectors.joining;

import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A table with a column of each {@link Domain}, in some place. It also has {@code id}, and the array {@code xs}.
 *
 * @param ddl its columns as SQL declares them, and {@code pos} for the row index
 */
record RandomTable(List<Column> columns, String ddl) {
    private static final int FILES = 16;
    private static final List<Domain> PARTITIONS =
            List.of(Domain.INT, Domain.DOUBLE, Domain.CENTS, Domain.STRING, Domain.DATE, Domain.INSTANT);

    static RandomTable write(Path root, Random random) throws IOException {
        boolean isMapped = random.nextBoolean();
        List<Column> columns = new ArrayList<>();
        for (Domain domain : Domain.ALL) {
            Column.Place place = List.of(Column.Place.values()).get(random.nextInt(4));
            boolean isAllowed = place != Column.Place.PARTITION || PARTITIONS.contains(domain);
            columns.add(new Column("c" + columns.size(), domain, isAllowed ? place : Column.Place.TOP, isMapped));
        }
        for (Column.Place place : Column.Place.values()) {
            columns.add(new Column("c" + columns.size(), Domain.INT, place, isMapped));
        }
        List<String> adds = new ArrayList<>();
        for (int file = 0; file < FILES; file++) {
            adds.add(new RandomFile(random, columns).write(root.resolve(file + ".parquet"), 1000L * file));
        }
        String features =
                "['columnMapping','deletionVectors','timestampNtz','typeWidening','variantType','variantShredding']";
        new TestTable(root)
                .commit(
                        "{'protocol':{'minReaderVersion':3,'minWriterVersion':7,'readerFeatures':%s,'writerFeatures':%1$s}}"
                                .formatted(features),
                        metadata(columns, isMapped))
                .commit(adds.toArray(String[]::new));
        Function<Column, String> declaration =
                column -> column.name() + " " + column.domain().sql();
        return new RandomTable(
                columns,
                "id BIGINT, pos BIGINT METADATA FROM 'row-index' VIRTUAL, xs ARRAY<BIGINT>, %s, %s, r ROW<%s>, v ROW<%s>"
                        .formatted(Stream.of(Column.Place.values())
                                .map(place -> list(columns, place, declaration))
                                .toArray()));
    }

    private static String metadata(List<Column> columns, boolean isMapped) {
        AtomicInteger ids = new AtomicInteger();
        String field =
                "{'name':'%s','type':%s,'nullable':true,'metadata':{'delta.columnMapping.physicalName':'%s','delta.columnMapping.id':%d}}";
        Function<Column, String> ofColumn = column -> field.formatted(
                column.name(), "'" + column.domain().delta() + "'", column.physicalName(), ids.incrementAndGet());
        String struct = "{'type':'struct','fields':[" + list(columns, Column.Place.STRUCT, ofColumn) + "]}";
        String fields = String.join(
                ",",
                field.formatted("id", "'long'", "id", ids.incrementAndGet()),
                field.formatted(
                        "xs", "{'type':'array','elementType':'long','containsNull':true}", "xs", ids.incrementAndGet()),
                field.formatted("r", struct, "r", ids.incrementAndGet()),
                field.formatted("v", "'variant'", "v", ids.incrementAndGet()),
                list(columns, Column.Place.TOP, ofColumn),
                list(columns, Column.Place.PARTITION, ofColumn));
        return TestTable.metadataWith(
                "random",
                fields,
                list(columns, Column.Place.PARTITION, column -> "'" + column.name() + "'"),
                isMapped ? "'delta.columnMapping.mode':'name'" : "");
    }

    private static String list(List<Column> columns, Column.Place place, Function<Column, String> text) {
        return columns.stream()
                .filter(column -> column.place() == place)
                .map(text)
                .collect(joining(", "));
    }
}
