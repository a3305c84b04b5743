package io.flinkdelta.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** A table of the ids from 0 on, in many files. Version 0 has the files, and no later version exists. */
final class IdTable {
    private static final MessageType TYPE = MessageTypeParser.parseMessageType("message m { optional int64 id; }");

    private IdTable() {}

    static void write(Path root, int files, int rowsPerFile) throws IOException {
        StringBuilder commit = new StringBuilder(
                """
                {"commitInfo":{}}
                {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
                {"metaData":{"id":"ids","partitionColumns":[],"schemaString":"%s"}}
                """.formatted("{~type~:~struct~,~fields~:[{~name~:~id~,~type~:~long~,~nullable~:true,~metadata~:{}}]}"
                        .replace("~", "\\\"")));
        Path log = Files.createDirectories(root.resolve("_delta_log"));
        for (long file = 0; file < files; file++) {
            Path data = root.resolve(file + ".parquet");
            try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(data))
                    .withType(TYPE)
                    .build()) {
                for (long id = file * rowsPerFile; id < (file + 1) * rowsPerFile; id++) {
                    writer.write(new SimpleGroup(TYPE).append("id", id));
                }
            }
            commit.append("""
                    {"add":{"path":"%s","partitionValues":{},"size":%d,"modificationTime":0,"dataChange":true}}
                    """.formatted(data.getFileName(), Files.size(data)));
        }
        Files.writeString(log.resolve("00000000000000000000.json"), commit);
    }
}
