package io.flinkdelta.testing;

import io.flinkdelta.format.parquet.encoding.ByteCursor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.parquet.format.Util;

/** Removes the page indexes and bloom filters from a file, because parquet-java always writes some. */
public final class ParquetIndexes {
    private ParquetIndexes() {}

    /** Overwrites them with zeros. The footer still points to them. */
    public static void erase(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int footer = bytes.length - 8 - ByteCursor.intAt(bytes, bytes.length - 8);
        long first = Util.readFileMetaData(new ByteArrayInputStream(bytes, footer, bytes.length - footer))
                .getRow_groups()
                .stream()
                .flatMap(group -> group.getColumns().stream())
                .mapToLong(chunk -> chunk.isSetColumn_index_offset()
                        ? chunk.getColumn_index_offset()
                        : chunk.getOffset_index_offset())
                .min()
                .orElse(footer);
        Arrays.fill(bytes, (int) first, footer, (byte) 0);
        Files.write(file, bytes);
    }
}
