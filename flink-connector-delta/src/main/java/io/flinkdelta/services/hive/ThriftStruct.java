package io.flinkdelta.services.hive;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TField;
import shaded.parquet.org.apache.thrift.protocol.TList;
import shaded.parquet.org.apache.thrift.protocol.TMap;
import shaded.parquet.org.apache.thrift.protocol.TProtocol;
import shaded.parquet.org.apache.thrift.protocol.TProtocolUtil;
import shaded.parquet.org.apache.thrift.protocol.TStruct;

/**
 * A Thrift struct by the ids of its fields. It stands in for Hive's generated classes, which take 19 MB.
 *
 * @param fields each a String, an Integer, a List, a Map or a struct. Fields of other types are skipped
 */
record ThriftStruct(Map<Integer, Object> fields) {
    /** A server's structs are far shallower. The limit keeps other bytes from overflowing the stack. */
    private static final int MAX_DEPTH = 32;

    /** Numbers the values from 1. */
    static ThriftStruct of(Object... values) {
        Map<Integer, Object> fields = new TreeMap<>();
        for (Object value : values) {
            fields.put(fields.size() + 1, value);
        }
        return new ThriftStruct(fields);
    }

    /** An absent field reads as an empty one, here and in the other getters. */
    String text(int id) {
        return fields.get(id) instanceof String text ? text : "";
    }

    ThriftStruct struct(int id) {
        return fields.get(id) instanceof ThriftStruct struct ? struct : of();
    }

    <T> List<T> list(int id, Class<T> type) {
        return fields.get(id) instanceof List<?> list
                ? list.stream().map(type::cast).toList()
                : List.of();
    }

    Map<String, String> map(int id) {
        Map<String, String> texts = new HashMap<>();
        if (fields.get(id) instanceof Map<?, ?> map) {
            map.forEach((key, value) -> texts.put(String.valueOf(key), String.valueOf(value)));
        }
        return texts;
    }

    void write(TProtocol out) throws TException {
        out.writeStructBegin(new TStruct());
        for (Map.Entry<Integer, Object> field : fields.entrySet()) {
            out.writeFieldBegin(
                    new TField("", typeOf(field.getValue()), field.getKey().shortValue()));
            writeValue(out, field.getValue());
            out.writeFieldEnd();
        }
        out.writeFieldStop();
        out.writeStructEnd();
    }

    private static byte typeOf(Object value) {
        if (value instanceof String) {
            return Type.STRING;
        }
        return value instanceof Integer ? Type.I32 : value instanceof List ? Type.LIST : Type.STRUCT;
    }

    /** A list must not be empty, because its first element gives its type. */
    private static void writeValue(TProtocol out, Object value) throws TException {
        if (value instanceof String text) {
            out.writeString(text);
        } else if (value instanceof Integer number) {
            out.writeI32(number);
        } else if (value instanceof List<?> list) {
            out.writeListBegin(new TList(typeOf(list.get(0)), list.size()));
            for (Object element : list) {
                writeValue(out, element);
            }
            out.writeListEnd();
        } else {
            ((ThriftStruct) value).write(out);
        }
    }

    static ThriftStruct read(TProtocol in) throws TException {
        return readStruct(in, MAX_DEPTH);
    }

    private static ThriftStruct readStruct(TProtocol in, int depth) throws TException {
        Map<Integer, Object> fields = new HashMap<>();
        in.readStructBegin();
        for (TField field = in.readFieldBegin(); field.type != Type.STOP; field = in.readFieldBegin()) {
            fields.put((int) field.id, readValue(in, field.type, depth - 1));
            in.readFieldEnd();
        }
        in.readStructEnd();
        return new ThriftStruct(fields);
    }

    private static Object readValue(TProtocol in, byte type, int depth) throws TException {
        if (depth < 0) {
            throw new TException("The answer is nested too deeply");
        }
        return switch (type) {
            case Type.STRING -> in.readString();
            case Type.I32 -> in.readI32();
            case Type.STRUCT -> readStruct(in, depth);
            case Type.LIST -> {
                TList header = in.readListBegin();
                List<Object> list = new ArrayList<>();
                for (int i = 0; i < header.size; i++) {
                    list.add(readValue(in, header.elemType, depth - 1));
                }
                in.readListEnd();
                yield list;
            }
            case Type.MAP -> {
                TMap header = in.readMapBegin();
                Map<Object, Object> map = new HashMap<>();
                for (int i = 0; i < header.size; i++) {
                    map.put(readValue(in, header.keyType, depth - 1), readValue(in, header.valueType, depth - 1));
                }
                in.readMapEnd();
                yield map;
            }
            default -> {
                TProtocolUtil.skip(in, type, depth);
                yield Optional.empty();
            }
        };
    }

    /** Thrift's type codes. The copy of Thrift within Parquet's jar lacks their class. */
    private static final class Type {
        static final byte STOP = 0;
        static final byte I32 = 8;
        static final byte STRING = 11;
        static final byte STRUCT = 12;
        static final byte MAP = 13;
        static final byte LIST = 15;
    }
}
