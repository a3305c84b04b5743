package io.flinkdelta.system.differential;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.delta.kernel.internal.compaction.LogCompactionWriter;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.testing.DeletionVectors;
import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.Tables;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a table's commits at random. Delta Kernel writes its checkpoints and log compactions. */
public final class RandomHistory {
    private static final ObjectMapper JSON = new ObjectMapper();

    private static final Map<String, Object> ANOTHER_VECTOR =
            Map.of("storageType", "i", "pathOrInlineDv", "wi5b=", "sizeInBytes", 4, "cardinality", 1);

    private final Path root;
    private final Random random;
    private final String mapping;
    private final RandomColumns maker;
    private final RandomRows rows;
    private final List<Field> columns = new ArrayList<>();
    private final List<Field> partitions = new ArrayList<>();
    private final List<Added> live = new ArrayList<>();
    private final List<Added> removed = new ArrayList<>();
    private final List<Map<String, ?>> actions = new ArrayList<>();

    /** The last action of each kind. */
    private final Map<String, Object> newest = new HashMap<>();

    private long version = -1;
    private long checkpoint;
    private long fileTime = 1_700_000_000_000L;
    private int files;

    /** @param vector the descriptor of the deleted rows, if there are any */
    private record Added(
            String path,
            long size,
            int rows,
            Map<String, String> partition,
            Set<Long> deleted,
            Map<String, Object> vector) {
        Map<String, Object> fields(boolean dataChange) {
            Map<String, Object> fields = new HashMap<>(Map.of(
                    "path",
                    path,
                    "size",
                    size,
                    "partitionValues",
                    partition,
                    "dataChange",
                    dataChange,
                    "modificationTime",
                    0,
                    "stats",
                    "{\"numRecords\":" + rows + "}"));
            fields.put("deletionVector", vector);
            return fields;
        }
    }

    public RandomHistory(Path root, Random random) throws IOException {
        this.root = root;
        this.random = random;
        mapping = List.of("none", "name", "id").get(random.nextInt(3));
        maker = new RandomColumns(random, mapping);
        rows = new RandomRows(random);
        columns.add(maker.named(Primitive.of(TypeKind.LONG)));
        IntStream.range(0, 2 + random.nextInt(5)).forEach(i -> columns.add(maker.any(3)));
        IntStream.range(0, random.nextInt(3)).forEach(i -> partitions.add(maker.named(maker.scalar())));
        List<String> features =
                new ArrayList<>(List.of("columnMapping", "deletionVectors", "timestampNtz", "typeWidening"));
        if (random.nextBoolean()) {
            features.add("v2Checkpoint");
        }
        actions.add(Map.of(
                "protocol",
                Map.of(
                        "minReaderVersion",
                        3,
                        "minWriterVersion",
                        7,
                        "readerFeatures",
                        features,
                        "writerFeatures",
                        features)));
        addMetadata();
        append();
        commit();
    }

    public long version() {
        return version;
    }

    /** The version of the last checkpoint, or 0. */
    long checkpoint() {
        return checkpoint;
    }

    public void advance() throws IOException {
        actions.add(Map.of("commitInfo", Map.of("timestamp", version)));
        switch (live.isEmpty() ? 0 : random.nextInt(12)) {
            case 0, 1 -> append();
            case 2 -> removed.add(remove());
            case 3, 4 -> deleteRows();
            case 5 -> bringBack();
            case 6 ->
                actions.add(Map.of("add", live.get(random.nextInt(live.size())).fields(false)));
            case 7, 8, 9 -> misstate();
            default -> changeSchema();
        }
        if (random.nextInt(4) == 0) {
            append();
        }
        commit();
        addHints();
    }

    private void append() throws IOException {
        for (int left = random.nextInt(2); left >= 0; left--) {
            Map<String, String> partition = new HashMap<>();
            partitions.forEach(
                    column -> partition.put(column.physicalName(), rows.partitionValue((Primitive) column.type())));
            String name = (random.nextBoolean() ? "a b/" : "") + "f" + files++ + ".parquet";
            int count = 1 + random.nextInt(20);
            add(new Added(
                    name.replace(" ", "%20"),
                    rows.write(root.resolve(name), columns, count),
                    count,
                    partition,
                    Set.of(),
                    null));
        }
    }

    private void add(Added file) {
        live.add(file);
        actions.add(Map.of("add", file.fields(true)));
    }

    /** Some writers leave out all that they may. */
    private Added remove() {
        Added file = live.remove(random.nextInt(live.size()));
        Map<String, Object> fields = file.fields(true);
        fields.keySet()
                .removeAll(
                        random.nextInt(3) == 0
                                ? Set.of("size", "partitionValues", "stats", "modificationTime")
                                : Set.of("modificationTime"));
        fields.put("deletionTimestamp", Long.MAX_VALUE / 2);
        actions.add(Map.of("remove", fields));
        return file;
    }

    private void deleteRows() throws IOException {
        Added file = remove();
        Set<Long> deleted = new TreeSet<>(file.deleted());
        random.longs(3, 0, file.rows()).forEach(deleted::add);
        if (deleted.equals(file.deleted())) {
            return;
        }
        byte[] bitmap =
                DeletionVectors.bitmap(deleted.stream().mapToLong(row -> row).toArray());
        Map<String, Object> vector = new HashMap<>(Map.of(
                "storageType",
                "i",
                "pathOrInlineDv",
                DeletionVectors.z85(bitmap),
                "sizeInBytes",
                bitmap.length,
                "cardinality",
                deleted.size()));
        if (random.nextBoolean()) {
            UUID id = new UUID(random.nextLong(), random.nextLong());
            Files.write(root.resolve("deletion_vector_" + id + ".bin"), DeletionVectors.file(bitmap));
            byte[] bits = ByteBuffer.allocate(16)
                    .putLong(id.getMostSignificantBits())
                    .putLong(id.getLeastSignificantBits())
                    .array();
            vector.putAll(Map.of("storageType", "u", "pathOrInlineDv", DeletionVectors.z85(bits), "offset", 1));
        }
        add(new Added(file.path(), file.size(), file.rows(), file.partition(), deleted, vector));
    }

    /** Brings back a removed file, or the rows that a vector has deleted, as RESTORE does. */
    private void bringBack() {
        if (!removed.isEmpty()) {
            add(removed.remove(random.nextInt(removed.size())));
            return;
        }
        Added file = remove();
        if (file.vector() != null) {
            add(new Added(file.path(), file.size(), file.rows(), file.partition(), Set.of(), null));
        }
    }

    /** Writes an action that does not say what it changes, as writers do that have a bug or miss a conflict. */
    private void misstate() {
        Added file = live.get(random.nextInt(live.size()));
        Map<String, Object> fields = file.fields(true);
        fields.put("deletionTimestamp", Long.MAX_VALUE / 2);
        int kind = random.nextInt(removed.isEmpty() ? 2 : 4);
        if (kind == 0) {
            actions.add(Map.of("add", file.fields(true)));
        } else if (kind == 1) {
            fields.put("deletionVector", file.vector() != null ? null : ANOTHER_VECTOR);
            actions.add(Map.of("remove", fields));
        } else if (kind == 2) {
            fields.putAll(removed.get(random.nextInt(removed.size())).fields(true));
            actions.add(Map.of("remove", fields));
        } else {
            live.add(removed.remove(random.nextInt(removed.size())));
            actions.add(Map.of("add", live.get(live.size() - 1).fields(false)));
        }
    }

    private void changeSchema() {
        partitions.replaceAll(
                column -> column.type().is(TypeKind.FLOAT) ? column.withType(Primitive.of(TypeKind.DOUBLE)) : column);
        for (int i = 1; i < columns.size(); i++) {
            columns.set(i, random.nextInt(3) == 0 ? maker.changed(columns.get(i)) : columns.get(i));
        }
        if (random.nextBoolean()) {
            columns.add(1 + random.nextInt(columns.size()), maker.any(2));
        } else if (!mapping.equals("none") && columns.size() > 2) {
            columns.remove(1 + random.nextInt(columns.size() - 1));
        }
        addMetadata();
    }

    private void addMetadata() {
        Struct schema =
                new Struct(Stream.concat(partitions.stream(), columns.stream()).toList());
        actions.add(Map.of(
                "metaData",
                Map.of(
                        "id", "random",
                        "format", Map.of("provider", "parquet", "options", Map.of()),
                        "schemaString", JSON.valueToTree(maker.describe(schema)).toString(),
                        "partitionColumns", partitions.stream().map(Field::name).toList(),
                        "configuration",
                                Map.of(
                                        "delta.columnMapping.mode",
                                        mapping,
                                        "delta.columnMapping.maxColumnId",
                                        String.valueOf(maker.lastId())))));
    }

    private void commit() throws IOException {
        Path file = Tables.logFile(root, ++version, "json");
        Files.createDirectories(file.getParent());
        Files.write(
                file,
                actions.stream()
                        .map(action -> JSON.valueToTree(action).toString())
                        .toList());
        // Half of the file times tie with the one before, or go back.
        fileTime += 1000L * (random.nextInt(4) - 1);
        Files.setLastModifiedTime(file, FileTime.fromMillis(fileTime));
        actions.forEach(newest::putAll);
        actions.clear();
    }

    private void addHints() throws IOException {
        if (random.nextInt(5) == 0) {
            KernelOracle.checkpoint(root, version);
            checkpoint = version;
        }
        if (random.nextInt(3) == 0) {
            Map<String, Object> checksum = Map.of(
                    "metadata", newest.get("metaData"),
                    "protocol", newest.get("protocol"),
                    "numMetadata", 1,
                    "numProtocol", 1,
                    "numFiles", live.size(),
                    "tableSizeBytes", live.stream().mapToLong(Added::size).sum());
            JSON.writeValue(Tables.logFile(root, version, "crc").toFile(), checksum);
        }
    }

    /**
     * Kernel 4.4.1 keeps the remove of a file that was added again, and then loses that file. So it must not read
     * these.
     */
    void addCompactions() throws IOException {
        var path = new io.delta.kernel.internal.fs.Path(root.toUri().toString());
        for (long last = random.nextLong(1, 5); last <= version; last += random.nextLong(1, 7)) {
            long first = Math.max(0, last - 1 - random.nextInt(4));
            new LogCompactionWriter(path, new io.delta.kernel.internal.fs.Path(path, "_delta_log"), first, last, 0)
                    .writeLogCompactionFile(KernelOracle.ENGINE);
        }
    }
}
