package io.flinkdelta.parquet;

import io.flinkdelta.encoding.ByteCursor;
import io.flinkdelta.encoding.Codecs;
import io.flinkdelta.encoding.Dictionary;
import io.flinkdelta.encoding.LevelDecoder;
import io.flinkdelta.encoding.PhysicalType;
import io.flinkdelta.encoding.ValueDecoder;
import io.flinkdelta.model.FormatException;
import java.io.IOException;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.InvalidParquetMetadataException;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Reads the pages of one column, a chunk after another. */
final class PageReader {
    /** Up to this size a page header is believed even against the footer's total for the chunk. */
    private static final int PLAUSIBLE_PAGE = 64 << 20;

    private final SchemaNode leaf;
    private final PhysicalType physical;
    private final ChunkInput input;
    private final Codecs codecs;

    private CompressionCodec codec = CompressionCodec.UNCOMPRESSED;
    private long largestPage;
    private long entriesLeft;
    private @Nullable Dictionary dictionary;
    private byte[] decompressed = new byte[0];

    PageReader(SchemaNode leaf, ChunkInput input, Codecs codecs) {
        this.leaf = leaf;
        this.physical = PhysicalType.of(leaf.element());
        this.input = input;
        this.codecs = codecs;
    }

    /** Where a chunk's first page is. Some writers put 0 for a dictionary that they do not have. */
    static long start(ColumnMetaData chunk) {
        long dictionary = chunk.getDictionary_page_offset();
        long data = chunk.getData_page_offset();
        return dictionary > 0 && dictionary < data ? dictionary : data;
    }

    void moveTo(ColumnMetaData chunk, int windowSize) {
        if (chunk.getType() != physical.type()) {
            throw new FormatException("a column chunk has another type than its column");
        }
        input.moveTo(start(chunk), chunk.getTotal_compressed_size(), windowSize);
        codec = chunk.getCodec();
        largestPage = Math.max(PLAUSIBLE_PAGE, chunk.getTotal_uncompressed_size());
        entriesLeft = chunk.getNum_values();
        dictionary = null;
    }

    boolean hasNext() {
        return entriesLeft > 0;
    }

    DataPage next() {
        while (true) {
            PageHeader header = readHeader();
            ByteCursor stored = input.take(header.getCompressed_page_size());
            verifyChecksum(header, stored);
            int size = header.getUncompressed_page_size();
            switch (header.getType()) {
                case DATA_PAGE -> {
                    return version1(header.getData_page_header(), decompress(stored, size));
                }
                case DATA_PAGE_V2 -> {
                    return version2(header.getData_page_header_v2(), stored, size);
                }
                case DICTIONARY_PAGE -> {
                    int entries = header.getDictionary_page_header().getNum_values();
                    dictionary = new Dictionary(physical, decompress(stored, size), entries);
                }
                case INDEX_PAGE -> {}
            }
        }
    }

    private PageHeader readHeader() {
        PageHeader header;
        try {
            header = Util.readPageHeader(input);
        } catch (IOException | InvalidParquetMetadataException e) {
            throw new FormatException("a page header is damaged, or names an encoding that is not supported", e);
        }
        boolean isWhole = switch (header.getType()) {
            case DATA_PAGE -> header.isSetData_page_header();
            case DATA_PAGE_V2 -> header.isSetData_page_header_v2();
            case DICTIONARY_PAGE -> header.isSetDictionary_page_header();
            case INDEX_PAGE -> true;
        };
        if (!isWhole) {
            throw new FormatException("a page header does not match its page's type");
        }
        return header;
    }

    private static void verifyChecksum(PageHeader header, ByteCursor stored) {
        if (header.isSetCrc()) {
            CRC32 checksum = new CRC32();
            checksum.update(stored.data(), stored.position(), stored.remaining());
            if ((int) checksum.getValue() != header.getCrc()) {
                throw new FormatException("a page does not match its checksum");
            }
        }
    }

    private DataPage version1(DataPageHeader header, ByteCursor page) {
        int entries = claim(header.getNum_values());
        return new DataPage(
                entries,
                LevelDecoder.takeFrom(page, header.getRepetition_level_encoding(), leaf.repetition(), entries),
                LevelDecoder.takeFrom(page, header.getDefinition_level_encoding(), leaf.definition(), entries),
                () -> ValueDecoder.of(header.getEncoding(), physical, page, dictionary));
    }

    /** Here the levels come first and are never compressed. */
    private DataPage version2(DataPageHeaderV2 header, ByteCursor page, int size) {
        ByteCursor repetitions = page.slice(header.getRepetition_levels_byte_length());
        ByteCursor definitions = page.slice(header.getDefinition_levels_byte_length());
        int valuesSize = size - repetitions.remaining() - definitions.remaining();
        return new DataPage(
                claim(header.getNum_values()),
                LevelDecoder.of(repetitions, leaf.repetition()),
                LevelDecoder.of(definitions, leaf.definition()),
                () -> {
                    ByteCursor values = header.isIs_compressed() ? decompress(page, valuesSize) : page;
                    return ValueDecoder.of(header.getEncoding(), physical, values, dictionary);
                });
    }

    private int claim(int entries) {
        if (entries < 0 || entries > entriesLeft) {
            throw new FormatException("a page has more values than its column chunk");
        }
        entriesLeft -= entries;
        return entries;
    }

    private ByteCursor decompress(ByteCursor stored, int size) {
        if (codec == CompressionCodec.UNCOMPRESSED) {
            return stored;
        }
        if (size < 0 || size > largestPage) {
            throw new FormatException("a page claims a size of " + size + " bytes");
        }
        if (decompressed.length - ByteCursor.PADDING < size) {
            // Pages of a column are alike in size; the slack spares growing for each.
            decompressed = new byte[Math.addExact(size, size / 8 + ByteCursor.PADDING)];
        }
        if (size > 0) {
            codecs.decompress(codec, stored, decompressed, size);
        }
        return new ByteCursor(decompressed, 0, size);
    }
}
