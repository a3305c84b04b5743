package io.flinkdelta.parquet;

import io.flinkdelta.encoding.LevelDecoder;
import io.flinkdelta.encoding.ValueDecoder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One data page, decompressed. It is valid until its column's next page is read. */
final class DataPage {
    private final int entries;
    private final LevelDecoder repetitions;
    private final LevelDecoder definitions;
    private final Supplier<ValueDecoder> opener;
    private @Nullable ValueDecoder values;
    private int skipped;

    DataPage(int entries, LevelDecoder repetitions, LevelDecoder definitions, Supplier<ValueDecoder> opener) {
        this.entries = entries;
        this.repetitions = repetitions;
        this.definitions = definitions;
        this.opener = opener;
    }

    int entries() {
        return entries;
    }

    LevelDecoder repetitions() {
        return repetitions;
    }

    LevelDecoder definitions() {
        return definitions;
    }

    /** The values are stepped over only if later ones are read. */
    void skipValues(int count) {
        skipped += count;
    }

    /** Opened on first use: a page of nulls may lack even the header of its encoding. */
    ValueDecoder values() {
        if (values == null) {
            values = opener.get();
        }
        if (skipped > 0) {
            values.skip(skipped);
            skipped = 0;
        }
        return values;
    }
}
