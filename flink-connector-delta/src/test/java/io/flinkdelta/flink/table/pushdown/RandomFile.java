package io.flinkdelta.flink.table.pushdown;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flinkdelta.testing.DeletionVectors;
import io.flinkdelta.testing.Documents;
import io.flinkdelta.testing.VariantTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** A data file whose columns are absent, null, constant, sorted or scattered, and its add. */
final class RandomFile {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Random random;
    private final int rows;
    private final List<Stored> stored = new ArrayList<>();
    private final Map<String, String> partition = new HashMap<>();
    private final BitSet nullStructs = new BitSet();

    /**
     * A column's rows, as positions in its domain or -1 for NULL.
     *
     * @param spills for a Variant's field, the share of its values that are not shredded
     */
    private record Stored(Column column, Domain domain, List<Integer> positions, double spills) {
        Object value(int row) {
            return positions.get(row) < 0 ? null : domain.values().get(positions.get(row));
        }
    }

    RandomFile(Random random, List<Column> columns) {
        this.random = random;
        rows = new int[] {1, 3, 40, 150, 400}[random.nextInt(5)];
        double nullStructRate = nullRate();
        IntStream.range(0, rows).forEach(row -> nullStructs.set(row, random.nextDouble() < nullStructRate));
        for (Column column : columns) {
            Domain domain = column.domain();
            if (column.place() == Column.Place.PARTITION) {
                Object value =
                        domain.values().get(random.nextInt(domain.values().size()));
                partition.put(column.physicalName(), random.nextInt(6) == 0 ? null : value.toString());
            } else if (random.nextInt(12) > 0) {
                domain = domain.narrower() != null && random.nextInt(3) == 0 ? domain.narrower() : domain;
                stored.add(new Stored(column, domain, positions(column, domain), random.nextInt(4) == 0 ? 0.03 : 0));
            }
        }
    }

    private double nullRate() {
        return new double[] {0, 0, 0, 0, 0, 0.02, 0.4, 1}[random.nextInt(8)];
    }

    private List<Integer> positions(Column column, Domain domain) {
        int[] used =
                random.ints(1 + random.nextInt(5), 0, domain.values().size()).toArray();
        int[] positions = random.ints(rows, 0, used.length).map(i -> used[i]).toArray();
        double nullRate = nullRate();
        Arrays.setAll(positions, row -> random.nextDouble() < nullRate ? -1 : positions[row]);
        if (random.nextBoolean()) {
            Arrays.sort(positions);
        }
        if (column.place() == Column.Place.STRUCT) {
            nullStructs.stream().forEach(row -> positions[row] = -1);
        }
        return IntStream.of(positions).boxed().toList();
    }

    /** Writes the file, and returns its add. */
    String write(Path file, long firstId) throws IOException {
        MessageType schema = schema();
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(schema)
                .withWriterVersion(random.nextBoolean() ? WriterVersion.PARQUET_1_0 : WriterVersion.PARQUET_2_0)
                .withDictionaryEncoding(random.nextBoolean())
                .withDictionaryPageSize(random.nextBoolean() ? 1 << 20 : 64)
                .withBloomFilterEnabled(random.nextBoolean())
                .withMaxBloomFilterBytes(256)
                .withStatisticsEnabled(random.nextInt(8) > 0)
                .withStatisticsTruncateLength(random.nextBoolean() ? 33 : 4096)
                .withMinRowCountForPageSizeCheck(1)
                .withPageSize(new int[] {64, 1 << 20}[random.nextInt(2)])
                .withPageRowCountLimit(new int[] {5, 23}[random.nextInt(2)])
                .withRowGroupRowCountLimit(new int[] {30, 120, 1000}[random.nextInt(3)])
                .build()) {
            for (int row = 0; row < rows; row++) {
                writer.write(record(schema, row, firstId + row));
            }
        }
        Map<String, Object> add = new HashMap<>(Map.of(
                "path",
                file.getFileName().toString(),
                "size",
                Files.size(file),
                "modificationTime",
                0,
                "dataChange",
                true,
                "partitionValues",
                partition));
        if (random.nextInt(5) > 0) {
            add.put("stats", JSON.writeValueAsString(statistics(random.nextBoolean())));
        }
        if (random.nextInt(3) == 0) {
            long[] deleted =
                    random.longs(1 + random.nextInt(rows), 0, rows).distinct().toArray();
            add.put(
                    "deletionVector",
                    JSON.readTree("{" + DeletionVectors.inline(deleted).replace('\'', '"') + "}"));
        }
        return JSON.writeValueAsString(Map.of("add", add));
    }

    private MessageType schema() {
        return MessageTypeParser.parseMessageType(
                """
                message m {
                  required int64 id; %s
                  optional group r { optional int32 unread; %s }
                  optional group v { required binary metadata; optional binary value;
                    optional group typed_value { required group unread { optional binary value; } %s } }
                  optional group xs (LIST) { repeated group list { optional int64 element; } }
                }""".formatted(fields(Column.Place.TOP), fields(Column.Place.STRUCT), fields(Column.Place.VARIANT)));
    }

    private String fields(Column.Place place) {
        return stored.stream()
                .filter(each -> each.column().place() == place)
                .map(each -> {
                    String field = "optional " + each.domain().parquet() + ";";
                    String name = each.column().physicalName();
                    return place == Column.Place.VARIANT
                            ? VariantTable.place(name, field.formatted("typed_value"))
                            : field.formatted(name);
                })
                .collect(joining(" "));
    }

    private Group record(MessageType schema, int row, long id) {
        Group record = new SimpleGroup(schema).append("id", id);
        Group list = record.addGroup("xs");
        LongStream.range(0, id % 4).forEach(n -> list.addGroup("list").append("element", id + n));
        Group struct = nullStructs.get(row) ? null : record.addGroup("r");
        Map<String, Object> keys = new HashMap<>(Map.of("unread", 0));
        stored.forEach(each -> keys.put(each.column().name(), 0));
        Group object = record.addGroup("v")
                .append(
                        "metadata",
                        Binary.fromConstantByteBuffer(Documents.encode(keys).getMetadataBuffer()))
                .addGroup("typed_value");
        object.addGroup("unread");
        for (Stored each : stored) {
            String name = each.column().physicalName();
            if (each.column().place() == Column.Place.VARIANT) {
                shred(each, row, object.addGroup(name));
            } else if (each.value(row) != null) {
                Domain.write(each.value(row), each.column().place() == Column.Place.STRUCT ? struct : record, name);
            }
        }
        return record;
    }

    private void shred(Stored field, int row, Group into) {
        Object encoded = field.value(row) == null && random.nextBoolean() ? Documents.Null.NULL : null;
        if (random.nextDouble() < field.spills()) {
            List<?> others = random.nextBoolean() ? field.domain().values() : List.of("many", 1, "2");
            encoded = others.get(random.nextInt(others.size()));
        }
        if (encoded != null) {
            into.add(
                    "value",
                    Binary.fromConstantByteBuffer(Documents.encode(encoded).getValueBuffer()));
        } else if (field.value(row) != null) {
            Domain.write(field.value(row), into, "typed_value");
        }
    }

    private ObjectNode statistics(boolean isSpark) {
        ObjectNode statistics = JSON.createObjectNode().put("numRecords", rows);
        for (Stored each : stored) {
            if (each.column().place() == Column.Place.VARIANT || random.nextInt(10) == 0) {
                continue;
            }
            String parent = each.column().place() == Column.Place.STRUCT ? "/r" : "";
            String name = each.column().physicalName();
            statistics
                    .withObject("/nullCount" + parent)
                    .put(name, each.positions().stream().filter(at -> at < 0).count());
            // Spark orders NaN last, and delta-rs leaves it out.
            List<Object> sorted = each.positions().stream()
                    .filter(at -> at >= 0)
                    .sorted()
                    .<Object>map(each.domain().values()::get)
                    .filter(value -> isSpark || !value.toString().equals("NaN"))
                    .toList();
            if (!sorted.isEmpty() && !each.domain().equals(Domain.BYTES)) {
                statistics
                        .withObject("/minValues" + parent)
                        .putPOJO(name, Domain.statistic(sorted.get(0), false, isSpark));
                statistics
                        .withObject("/maxValues" + parent)
                        .putPOJO(name, Domain.statistic(sorted.get(sorted.size() - 1), true, isSpark));
            }
        }
        return statistics;
    }
}
