package io.flinkdelta.format.parquet.pruning;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.expr.ColumnBounds;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.Micros;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.format.parquet.convert.ConversionFactory;
import io.flinkdelta.format.parquet.convert.ValueConversion;
import io.flinkdelta.format.parquet.encoding.Dictionary;
import io.flinkdelta.format.parquet.encoding.PhysicalType;
import io.flinkdelta.format.parquet.metadata.PageOffsets;
import io.flinkdelta.format.parquet.metadata.ParquetFile;
import io.flinkdelta.format.parquet.metadata.SchemaNode;
import io.flinkdelta.format.parquet.metadata.TypeAnnotation;
import io.flinkdelta.format.parquet.metadata.TypeAnnotation.Category;
import io.flinkdelta.format.parquet.page.PageBuffers;
import io.flinkdelta.format.parquet.page.PageReader;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Reads the statistics and indexes of a column that is not repeated. Damaged ones count as absent. */
@Internal
public record LeafBoundsSource(ParquetFile file, SchemaNode leaf, Primitive type, ValueConversion conversion)
        implements BoundsSource {
    /** Trying the entries of a larger dictionary would cost about as much as reading the column. */
    private static final int DICTIONARY_ENTRIES = 8192;

    private static final int DICTIONARY_BYTES = 256 << 10;
    private static final int DICTIONARY_WINDOW = 16 << 10;

    /** Before this time, rebasing the calendar can reorder timestamps. */
    private static final long FIRST_ORDERED_MICROS = LocalDate.of(1901, 1, 1).toEpochDay() * Micros.PER_DAY;

    @Override
    public ColumnBounds statistics(RowGroup group) {
        Statistics statistics = ParquetFile.chunk(group, leaf.column()).getStatistics();
        if (statistics == null) {
            return bounds(null, null, -1, group.getNum_rows());
        }
        long nulls = statistics.isSetNull_count() ? statistics.getNull_count() : -1;
        if (hasTypeOrder() && (statistics.isSetMin_value() || statistics.isSetMax_value())) {
            return bounds(statistics.getMin_value(), statistics.getMax_value(), nulls, group.getNum_rows());
        }
        // The deprecated fields compare everything as signed.
        boolean isSigned = !ConversionFactory.isBytes(physical()) && category() != Category.UNSIGNED;
        return bounds(
                isSigned ? statistics.getMin() : null,
                isSigned ? statistics.getMax() : null,
                nulls,
                group.getNum_rows());
    }

    @Override
    public @Nullable Pages pages(RowGroup group) {
        ColumnChunk chunk = group.getColumns().get(leaf.column());
        ColumnIndex index =
                file.readIndex(chunk.getColumn_index_offset(), chunk.getColumn_index_length(), new ColumnIndex());
        PageOffsets offsets = index == null || !hasTypeOrder() ? null : PageOffsets.read(file, group, leaf.column());
        if (index == null
                || offsets == null
                || !IntStream.of(index.getNull_pagesSize(), index.getMin_valuesSize(), index.getMax_valuesSize())
                        .allMatch(size -> size == offsets.count())) {
            return null;
        }
        return new Pages(
                offsets,
                IntStream.range(0, offsets.count())
                        .mapToObj(page -> ofPage(index, page, offsets.rows(page)))
                        .toList());
    }

    private ColumnBounds ofPage(ColumnIndex index, int page, long rows) {
        boolean isCounted = index.getNull_countsSize() == index.getNull_pagesSize();
        long nulls = isCounted ? index.getNull_counts().get(page) : -1;
        if (index.getNull_pages().get(page)) {
            // Some writers mark a page without statistics as all null, and then give -1 as its null count.
            return bounds(null, null, isCounted ? nulls : rows, rows);
        }
        return bounds(
                bytes(index.getMin_values().get(page)),
                bytes(index.getMax_values().get(page)),
                nulls,
                rows);
    }

    private static byte[] bytes(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return bytes;
    }

    private ColumnBounds bounds(byte @Nullable [] min, byte @Nullable [] max, long nulls, long rows) {
        if (nulls == rows && leaf.definition() > 0 && min == null) {
            return ColumnBounds.ALL_NULL;
        }
        return ColumnBounds.between(type, bound(min), bound(max), nulls != 0 && leaf.definition() > 0);
    }

    private @Nullable Constant bound(byte @Nullable [] stored) {
        if (stored == null || !hasReliableBounds()) {
            return null;
        }
        try {
            Constant bound = convert(PhysicalType.of(leaf.element()).decodeStatistic(stored), 1)
                    .get(0);
            return type.kind().isTimestamp() && Constant.number(bound) < FIRST_ORDERED_MICROS ? null : bound;
        } catch (FormatException doesNotFit) {
            return null;
        }
    }

    /**
     * INT96 has no defined order. For a decimal that is stored as bytes, Arrow's writers have both misordered and
     * truncated the bounds.
     */
    private boolean hasReliableBounds() {
        if (ConversionFactory.isBytes(physical()) && category() != Category.NONE) {
            return type.is(TypeKind.DECIMAL)
                    && String.valueOf(file.footer().getCreated_by()).startsWith("parquet-mr");
        }
        return physical() != Type.INT96;
    }

    private boolean hasTypeOrder() {
        return leaf.column() < file.footer().getColumn_ordersSize()
                && file.footer().getColumn_orders().get(leaf.column()).isSetTYPE_ORDER();
    }

    @Override
    public @Nullable DictionaryValues dictionary(RowGroup group) {
        if (!hasOnlyDictionaryPages(ParquetFile.chunk(group, leaf.column()))) {
            return null;
        }
        try (PageBuffers buffers = new PageBuffers()) {
            PageReader pages = new PageReader(leaf, file, buffers);
            pages.moveTo(group, DICTIONARY_WINDOW);
            Dictionary dictionary = pages.readDictionary(DICTIONARY_ENTRIES, DICTIONARY_BYTES);
            if (dictionary == null) {
                return null;
            }
            ValueVector stored = PhysicalType.of(leaf.element()).newVector();
            dictionary.copyTo(stored);
            return new DictionaryValues(type, convert(stored, dictionary.size()));
        } catch (FormatException e) {
            // If the damage matters, reading the rows reports it.
            return null;
        }
    }

    private static boolean hasOnlyDictionaryPages(ColumnMetaData chunk) {
        if (chunk.getEncoding_statsSize() > 0) {
            return chunk.getEncoding_stats().stream()
                    .allMatch(pages -> pages.getPage_type() == PageType.DICTIONARY_PAGE
                            || pages.getEncoding() == Encoding.PLAIN_DICTIONARY
                            || pages.getEncoding() == Encoding.RLE_DICTIONARY);
        }
        // With RLE_DICTIONARY, the dictionary page itself is PLAIN, which would hide a fallback to PLAIN data pages.
        return chunk.getEncodings().contains(Encoding.PLAIN_DICTIONARY)
                && Arrays.asList(Encoding.PLAIN_DICTIONARY, Encoding.RLE, Encoding.BIT_PACKED)
                        .containsAll(chunk.getEncodings());
    }

    @Override
    public ColumnBounds.@Nullable MembershipTest bloomFilter(RowGroup group) {
        if (!isStoredAsIs()) {
            return null;
        }
        BloomFilter filter = new BloomFilter(file, ParquetFile.chunk(group, leaf.column()));
        // A long decimal is held as bytes. Its low 64 bits are the stored integer, even if that was unsigned.
        return type.is(TypeKind.DECIMAL) && !type.isShortDecimal()
                ? value -> filter.mayContain(new Constant.OfLong(new BigInteger(Constant.bytes(value)).longValue()))
                : filter;
    }

    /** Whether a value of the declared type has exactly the bits that the writer hashed. */
    private boolean isStoredAsIs() {
        boolean isNumber = physical() == Type.INT32 || physical() == Type.INT64;
        return switch (type.kind()) {
            case BYTE, SHORT, INTEGER, LONG -> isNumber;
            case DECIMAL -> isNumber && TypeAnnotation.of(leaf.element()).scale() == type.scale();
            case STRING, BINARY, DATE, TIMESTAMP, TIMESTAMP_NTZ -> conversion == ValueConversion.NONE;
            default -> false;
        };
    }

    private List<Constant> convert(ValueVector stored, int count) {
        ValueVector fresh = ValueVector.of(type);
        ValueVector converted = fresh.getClass() == stored.getClass() ? stored : fresh;
        converted.reserve(count);
        conversion.apply(stored, converted, count);
        return IntStream.range(0, count)
                .mapToObj(slot -> converted.getConstant(slot, type))
                .toList();
    }

    private Type physical() {
        return leaf.element().getType();
    }

    private Category category() {
        return TypeAnnotation.of(leaf.element()).category();
    }
}
