package io.flinkdelta.format.parquet.page;

import io.flinkdelta.format.parquet.encoding.LevelDecoder;
import io.flinkdelta.format.parquet.encoding.ValueDecoder;
import java.util.function.Supplier;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** One data page, decompressed. It is valid until its column's next page is read. */
@Internal
public final class DataPage {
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

    public int entries() {
        return entries;
    }

    public LevelDecoder repetitions() {
        return repetitions;
    }

    public LevelDecoder definitions() {
        return definitions;
    }

    /** Skips values lazily: the decoder skips them only if a later value is read. */
    public void skipValues(int count) {
        skipped += count;
    }

    /** Creates the decoder on first use, because a page of only nulls may lack even its encoding's header. */
    public ValueDecoder values() {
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
