package io.flinkdelta.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;

/** Writes a file with parquet-java, with any changes to its settings. */
public record ParquetRows(MessageType schema, UnaryOperator<ExampleParquetWriter.Builder> settings) {
    public ParquetRows(MessageType schema) {
        this(schema, UnaryOperator.identity());
    }

    public Path write(Path file, List<Group> rows) throws IOException {
        return writeEach(file, rows.size(), rows::get);
    }

    /** Fills each row in turn, given its index. */
    public Path write(Path file, int count, ObjIntConsumer<Group> filler) throws IOException {
        return writeEach(file, count, index -> {
            Group row = new SimpleGroup(schema);
            filler.accept(row, index);
            return row;
        });
    }

    private Path writeEach(Path file, int count, IntFunction<Group> rows) throws IOException {
        Files.createDirectories(file.getParent());
        try (var writer = settings.apply(ExampleParquetWriter.builder(new LocalOutputFile(file)))
                .withType(schema)
                .build()) {
            for (int index = 0; index < count; index++) {
                writer.write(rows.apply(index));
            }
        }
        return file;
    }
}
