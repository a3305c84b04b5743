package io.flinkdelta.format.parquet.page;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.format.parquet.encoding.ByteCursor;
import io.flinkdelta.format.parquet.encoding.Dictionary;
import io.flinkdelta.format.parquet.encoding.LevelDecoder;
import io.flinkdelta.format.parquet.encoding.PhysicalType;
import io.flinkdelta.format.parquet.encoding.ValueDecoder;
import io.flinkdelta.format.parquet.metadata.PageOffsets;
import io.flinkdelta.format.parquet.metadata.ParquetFile;
import io.flinkdelta.format.parquet.metadata.SchemaNode;
import io.flinkdelta.format.parquet.metadata.ThriftParser;
import java.util.zip.CRC32;
import org.apache.flink.annotation.Internal;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Reads the pages of one column, one row group after another. */
@Internal
public final class PageReader {
    /** A page may have up to this size even if the footer gives a smaller total for its chunk. */
    private static final int PLAUSIBLE_PAGE = 64 << 20;

    /** A page header can be large, because writers may put the whole minimum and maximum value in it. */
    private static final int MAX_HEADER_BYTES = 100 << 20;

    private final SchemaNode leaf;
    private final PhysicalType physical;
    private final ParquetFile file;
    private final ChunkInput input;
    private final PageBuffers buffers;
    private final PageBuffers.Buffer decompressed;
    private final PageBuffers.Reservation dictionaryShare;

    /** A large dictionary stays in the array that it was decompressed into. */
    private final PageBuffers.Buffer largeDictionary;

    private CompressionCodec codec = CompressionCodec.UNCOMPRESSED;
    private long largestPage;
    private long entriesLeft;
    private @Nullable Dictionary dictionary;

    /** The header of the next page, if it has been read. */
    private @Nullable PageHeader pending;

    private int nextDataPage;

    /** The current row group, until its offset index has been read. */
    private @Nullable RowGroup unindexed;

    private @Nullable PageOffsets offsets;

    public PageReader(SchemaNode leaf, ParquetFile file, PageBuffers buffers) {
        this.leaf = leaf;
        this.physical = PhysicalType.of(leaf.element());
        this.file = file;
        this.input = new ChunkInput(file, buffers.newBuffer());
        this.buffers = buffers;
        decompressed = buffers.newBuffer();
        largeDictionary = buffers.newBuffer();
        dictionaryShare = buffers.newReservation("a dictionary");
    }

    public void moveTo(RowGroup group, int windowSize) {
        ColumnMetaData chunk = ParquetFile.chunk(group, leaf.column());
        if (chunk.getType() != physical.type()) {
            throw new FormatException("a column chunk has another type than its column");
        }
        input.moveTo(ParquetFile.firstPageOffset(chunk), chunk.getTotal_compressed_size(), windowSize);
        codec = chunk.getCodec();
        largestPage = Math.max(PLAUSIBLE_PAGE, chunk.getTotal_uncompressed_size());
        entriesLeft = chunk.getNum_values();
        dictionary = null;
        largeDictionary.dropIfLarge();
        decompressed.dropIfLarge();
        pending = null;
        nextDataPage = 0;
        unindexed = group;
        offsets = null;
    }

    public boolean hasNext() {
        return entriesLeft > 0 && (offsets == null || nextDataPage < offsets.count());
    }

    /** Whether every page is known to end at a row boundary, as an offset index guarantees. */
    public boolean pagesEndAtRows() {
        return offsets != null;
    }

    public DataPage next() {
        PageHeader header = nextDataHeader();
        int entries = consume(header);
        if (header.getType() == PageType.DATA_PAGE) {
            return version1(header.getData_page_header(), entries, readBody(header, decompressed));
        }
        return version2(header.getData_page_header_v2(), entries, takeBody(header), header.getUncompressed_page_size());
    }

    /** Skips whole pages that have at most {@code most} entries in total, and returns how many entries it skipped. */
    public long skipPages(long most) {
        long skipped = 0;
        while (hasNext() && entries(nextDataHeader()) <= most - skipped) {
            PageHeader header = nextDataHeader();
            skipped += consume(header);
            input.skipTo(input.position() + header.getCompressed_page_size());
        }
        return skipped;
    }

    /**
     * Uses the offset index to move to the page that holds a row, and returns that page's first row. Returns -1 if
     * there is no index, or that page has already been started.
     */
    public long seekToRow(long row) {
        if (unindexed != null) {
            offsets = PageOffsets.read(file, unindexed, leaf.column());
            unindexed = null;
        }
        int page = offsets == null ? -1 : offsets.pageOf(row);
        if (offsets == null || page < nextDataPage) {
            return -1;
        }
        if (pending == null && input.position() < offsets.position(0)) {
            readNonDataPage(readHeader());
        }
        if (page > nextDataPage) {
            input.skipTo(offsets.position(page));
            pending = null;
            nextDataPage = page;
        }
        return offsets.firstRow(page);
    }

    /**
     * Returns the chunk's dictionary, or null if it has none or exceeds the limits. Call this before any other read.
     */
    public @Nullable Dictionary readDictionary(int maxEntries, int maxBytes) {
        PageHeader header = readHeader();
        if (header.getType() == PageType.DICTIONARY_PAGE
                && header.getDictionary_page_header().getNum_values() <= maxEntries
                && header.getUncompressed_page_size() <= maxBytes) {
            readNonDataPage(header);
        }
        return dictionary;
    }

    private PageHeader nextDataHeader() {
        while (pending == null) {
            PageHeader header = readHeader();
            if (isData(header)) {
                pending = header;
            } else {
                readNonDataPage(header);
            }
        }
        return pending;
    }

    private static boolean isData(PageHeader header) {
        return header.getType() == PageType.DATA_PAGE || header.getType() == PageType.DATA_PAGE_V2;
    }

    private void readNonDataPage(PageHeader header) {
        if (isData(header)) {
            throw PageOffsets.mismatch();
        }
        if (header.getType() != PageType.DICTIONARY_PAGE) {
            takeBody(header);
            return;
        }
        int entries = header.getDictionary_page_header().getNum_values();
        largeDictionary.dropIfLarge();
        boolean isLarge = PageBuffers.isLarge(header.getUncompressed_page_size());
        ByteCursor page = readBody(header, isLarge ? largeDictionary : decompressed);
        boolean isInPlace = largeDictionary.isLarge() && physical.type() == Type.BYTE_ARRAY;
        dictionaryShare.growTo(Dictionary.bytesFor(physical, page, entries) - (isInPlace ? page.remaining() : 0));
        dictionary = isInPlace ? Dictionary.inPlace(page, entries) : new Dictionary(physical, page, entries);
    }

    /**
     * Returns a page's body, decompressed. A large body is always in the given buffer, and its stored form has been
     * freed.
     */
    private ByteCursor readBody(PageHeader header, PageBuffers.Buffer into) {
        ByteCursor stored = takeBody(header);
        if (codec == CompressionCodec.UNCOMPRESSED && !PageBuffers.isLarge(stored.remaining())) {
            return stored;
        }
        ByteCursor body = decompress(
                stored,
                codec == CompressionCodec.UNCOMPRESSED ? stored.remaining() : header.getUncompressed_page_size(),
                into);
        input.dropLargePage();
        return body;
    }

    private PageHeader readHeader() {
        PageHeader header = ThriftParser.read(new PageHeader(), input, input.left(MAX_HEADER_BYTES), "a page header");
        if (header.getCompressed_page_size() < 0) {
            throw new FormatException("a page header claims a negative size");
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

    private ByteCursor takeBody(PageHeader header) {
        ByteCursor stored = input.take(header.getCompressed_page_size());
        if (header.isSetCrc()) {
            CRC32 checksum = new CRC32();
            checksum.update(stored.data(), stored.position(), stored.remaining());
            if ((int) checksum.getValue() != header.getCrc()) {
                throw new FormatException("a page does not match its checksum");
            }
        }
        return stored;
    }

    private DataPage version1(DataPageHeader header, int entries, ByteCursor page) {
        return new DataPage(
                entries,
                LevelDecoder.takeFrom(page, header.getRepetition_level_encoding(), leaf.repetition(), entries),
                LevelDecoder.takeFrom(page, header.getDefinition_level_encoding(), leaf.definition(), entries),
                () -> ValueDecoder.of(header.getEncoding(), physical, page, dictionary));
    }

    /** In a version 2 page, the levels come first and are never compressed. */
    private DataPage version2(DataPageHeaderV2 header, int entries, ByteCursor page, int size) {
        ByteCursor repetitions = page.slice(header.getRepetition_levels_byte_length());
        ByteCursor definitions = page.slice(header.getDefinition_levels_byte_length());
        int valuesSize = size - repetitions.remaining() - definitions.remaining();
        return new DataPage(
                entries,
                LevelDecoder.of(repetitions, leaf.repetition()),
                LevelDecoder.of(definitions, leaf.definition()),
                () -> {
                    ByteCursor values = header.isIs_compressed() && codec != CompressionCodec.UNCOMPRESSED
                            ? decompress(page, valuesSize, decompressed)
                            : page;
                    return ValueDecoder.of(header.getEncoding(), physical, values, dictionary);
                });
    }

    private static int entries(PageHeader header) {
        return header.getType() == PageType.DATA_PAGE
                ? header.getData_page_header().getNum_values()
                : header.getData_page_header_v2().getNum_values();
    }

    /** Counts the pending page as read, and returns its entries. */
    private int consume(PageHeader header) {
        int entries = entries(header);
        if (entries < 0 || entries > entriesLeft) {
            throw new FormatException("a page has more values than its column chunk");
        }
        if (offsets != null && leaf.repetition() == 0 && entries != offsets.rows(nextDataPage)) {
            throw PageOffsets.mismatch();
        }
        pending = null;
        nextDataPage++;
        entriesLeft -= entries;
        return entries;
    }

    private ByteCursor decompress(ByteCursor stored, int size, PageBuffers.Buffer into) {
        if (size < 0 || size > largestPage) {
            throw new FormatException("a page claims a size of " + size + " bytes");
        }
        byte[] bytes = into.withRoomFor(size);
        if (size > 0) {
            buffers.codecs().decompress(codec, stored, bytes, size);
        }
        return new ByteCursor(bytes, 0, size);
    }
}
