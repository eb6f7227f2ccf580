package javalib

import (
	"math"
	"slices"
)

func standardClasses() []Definition {
	return slices.Concat(languageClasses(), exceptionClasses(), collectionClasses(), toolClasses(), fileClasses(), otherClasses())
}

func languageClasses() []Definition {
	const box = "Number Comparable"
	return []Definition{
		{"java.lang.Object", "", objectMembers},
		{"java.lang.Class", "", classMembers},
		{"java.lang.Comparable", "", comparableMembers},
		{"java.lang.CharSequence", "", charSequenceMembers},
		{"java.lang.String", "CharSequence Comparable", stringMembers},
		{"java.lang.StringBuilder", "CharSequence", builderMembers("StringBuilder")},
		{"java.lang.StringBuffer", "CharSequence", builderMembers("StringBuffer")},
		{"java.lang.Boolean", "Comparable", booleanMembers},
		{"java.lang.Character", "Comparable", characterMembers},
		{"java.lang.Number", "", numberMembers},
		{"java.lang.Byte", box, boxMembers("byte", KindByte, Int(math.MinInt8), Int(math.MaxInt8), integralMembers)},
		{"java.lang.Short", box, boxMembers("short", KindShort, Int(math.MinInt16), Int(math.MaxInt16), integralMembers)},
		{"java.lang.Integer", box, boxMembers("int", KindInt, Int(math.MinInt32), Int(math.MaxInt32), integralMembers)},
		{"java.lang.Long", box, boxMembers("long", KindLong, Long(math.MinInt64), Long(math.MaxInt64), integralMembers)},
		{"java.lang.Float", box, boxMembers("float", KindFloat, Float(math.SmallestNonzeroFloat32), Float(math.MaxFloat32), floatingMembers)},
		{"java.lang.Double", box, boxMembers("double", KindDouble, Double(math.SmallestNonzeroFloat64), Double(math.MaxFloat64), floatingMembers)},
		{"java.lang.Math java.lang.StrictMath", "", mathMembers},
		{"java.lang.System", "", systemMembers},
		{"java.lang.Thread", "", threadMembers},
		{"java.math.BigDecimal", box, bigDecimalMembers},
		{"java.math.BigInteger", box, bigIntegerMembers},
		{"java.math.RoundingMode", "", Enum("RoundingMode", roundingModes)},
		{"java.math.MathContext", "", mathContextMembers},
	}
}

func collectionClasses() []Definition {
	return []Definition{
		{"java.lang.Iterable", "", iterableMembers},
		{"java.util.Iterator java.util.Enumeration", "", iteratorMembers},
		{"java.util.Comparator", "", comparatorMembers},
		{"java.util.Collection", "Iterable", collectionMembers},
		{"java.util.List", "Collection", listMembers},
		{"java.util.Queue java.util.Deque", "Collection", queueMembers},
		{"java.util.ArrayList", "List", listConstructors("ArrayList")},
		{"java.util.LinkedList", "List Queue", listConstructors("LinkedList")},
		{"java.util.ArrayDeque", "Queue", listConstructors("ArrayDeque")},
		{"java.util.Vector", "List", listConstructors("Vector")},
		{"java.util.Stack", "Vector", stackMembers},
		{"java.util.Set", "Collection", nil},
		{"java.util.SortedSet", "Set", treeEndMembers("first", "last")},
		{"java.util.HashSet", "Set", setConstructors("HashSet")},
		{"java.util.LinkedHashSet", "HashSet", setConstructors("LinkedHashSet")},
		{"java.util.TreeSet", "SortedSet", setConstructors("TreeSet")},
		{"java.util.Map", "", mapMembers},
		{"java.util.Map.Entry", "", entryMembers},
		{"java.util.SortedMap", "Map", treeEndMembers("firstKey", "lastKey")},
		{"java.util.HashMap", "Map", mapConstructors("HashMap")},
		{"java.util.Hashtable", "Map", mapConstructors("Hashtable")},
		{"java.util.Properties", "Hashtable", propertiesMembers},
		{"java.util.concurrent.ConcurrentHashMap", "Map", mapConstructors("ConcurrentHashMap")},
		{"java.util.LinkedHashMap", "HashMap", mapConstructors("LinkedHashMap")},
		{"java.util.TreeMap", "SortedMap", mapConstructors("TreeMap")},
		{"java.util.Collections", "", collectionsMembers},
		{"java.util.Arrays", "", arraysMembers},
		{"java.util.Objects", "", objectsMembers},
	}
}

func toolClasses() []Definition {
	return []Definition{
		{"java.util.Date", "Comparable", dateMembers},
		{"java.sql.Date", "Date", sqlDateMembers},
		{"java.sql.Timestamp", "Date", timestampMembers},
		{"java.util.Calendar", "Comparable", calendarMembers},
		{"java.util.GregorianCalendar", "Calendar", gregorianMembers},
		{"java.util.TimeZone", "", timeZoneMembers},
		{"java.util.Locale", "", localeMembers},
		{"java.util.concurrent.TimeUnit", "", timeUnitMembers},
		{"java.text.DateFormat", "", dateFormatMembers},
		{"java.text.SimpleDateFormat", "DateFormat", simpleDateFormatMembers},
		{"java.text.NumberFormat", "", numberFormatMembers},
		{"java.text.DecimalFormat", "NumberFormat", decimalFormatMembers},
		{"java.text.DecimalFormatSymbols", "", symbolsMembers},
		{"java.text.Normalizer", "", normalizerMembers},
		{"java.text.Normalizer.Form", "", Enum("Form", "NFD NFC NFKD NFKC")},
		{"java.util.regex.Pattern", "", patternMembers},
		{"java.util.regex.Matcher", "", matcherMembers},
		{"java.util.StringTokenizer", "", tokenizerMembers},
		{"java.util.Random", "", randomMembers},
		{"java.security.SecureRandom", "Random", secureRandomMembers},
		{"java.util.UUID", "", uuidMembers},
		{"java.util.Base64", "", base64Members},
		{"java.util.Base64.Encoder", "", encoderMembers},
		{"java.util.Base64.Decoder", "", decoderMembers},
		{"java.nio.charset.Charset java.nio.charset.StandardCharsets", "", charsetMembers},
		{"java.security.MessageDigest", "", digestMembers("MessageDigest", "digest")},
		{"javax.crypto.Mac", "", macMembers},
		{"javax.crypto.spec.SecretKeySpec", "", secretKeyMembers},
		{"java.util.zip.CRC32", "", crcMembers},
		{"java.net.URLEncoder", "", urlEncoderMembers},
		{"java.net.URLDecoder", "", urlDecoderMembers},
		{"javax.xml.bind.DatatypeConverter", "", datatypeConverterMembers},
	}
}

func fileClasses() []Definition {
	stream := func(class, supers string, signatures ...string) Definition {
		return Definition{"java.io." + class, supers, streamConstructors(class, signatures...)}
	}
	return []Definition{
		{"java.io.File", "Comparable", fileMembers},
		{"java.nio.file.Path", "", pathMembers},
		{"java.nio.file.Paths", "", pathsMembers},
		{"java.nio.file.Files", "", filesMembers},
		{"java.nio.file.StandardCopyOption", "", Enum("StandardCopyOption", "REPLACE_EXISTING")},
		{"java.io.Closeable", "", closeableMembers},
		{"java.io.InputStream", "Closeable", inputStreamMembers},
		{"java.io.OutputStream", "Closeable", outputStreamMembers},
		{"java.io.Reader", "Closeable", readerMembers},
		{"java.io.Writer", "Closeable", writerMembers},
		{"java.io.PrintStream", "Closeable", writerMembers},
		{"java.io.ByteArrayOutputStream", "OutputStream", byteArrayOutputMembers},
		stream("FileInputStream", "InputStream", "new(String|File)"),
		stream("BufferedInputStream", "InputStream", "new(InputStream, int?)"),
		stream("ByteArrayInputStream", "InputStream", "new(byte[])"),
		stream("FileOutputStream", "OutputStream", "writes new(String|File, boolean?)"),
		stream("BufferedOutputStream", "OutputStream", "new(OutputStream, int?)"),
		stream("FileReader", "Reader", "new(String|File)"),
		stream("StringReader", "Reader", "new(String)"),
		stream("InputStreamReader", "Reader", "new(InputStream, String|Charset?)"),
		stream("BufferedReader", "Reader", "new(Reader, int?)"),
		stream("FileWriter", "Writer", "writes new(String|File, boolean?)"),
		stream("StringWriter", "Writer", "new()"),
		stream("OutputStreamWriter", "Writer", "new(OutputStream, String|Charset?)"),
		stream("BufferedWriter", "Writer", "new(Writer, int?)"),
		stream("PrintWriter", "Writer", "new(Writer|OutputStream, boolean?)", "writes new(String|File, String?)"),
	}
}

// otherClasses are those of Kettle, and of the libraries that come with it.
func otherClasses() []Definition {
	const commons, core = "org.apache.commons.", "org.pentaho.di.core."
	return []Definition{
		{commons + "lang.StringUtils", "", stringUtilsMembers},
		{commons + "lang3.StringUtils", "", stringUtils3Members},
		{commons + "lang.StringEscapeUtils", "", escapeUtilsMembers},
		{commons + "lang.WordUtils " + commons + "lang3.text.WordUtils", "", wordUtilsMembers},
		{commons + "lang.RandomStringUtils " + commons + "lang3.RandomStringUtils", "", randomTextMembers},
		{commons + "codec.binary.Base64", "", commonsBase64Members},
		{commons + "codec.binary.Hex", "", hexMembers},
		{commons + "codec.binary.StringUtils", "", codecTextMembers},
		{commons + "codec.digest.DigestUtils", "", digestUtilsMembers},
		{commons + "io.FileUtils", "", fileUtilsMembers},
		{commons + "httpclient.URI", "", uriMembers},
		{core + "encryption.Encr", "", encrMembers},
		{commons + "vfs2.FileObject " + commons + "vfs.FileObject", "", fileObjectMembers},
		{"org.json.simple.JSONObject", "HashMap", jsonMembers(mapConstructors(jsonObject))},
		{"org.json.simple.JSONArray", "ArrayList", jsonMembers(listConstructors(jsonArray))},
		{"org.json.simple.JSONValue", "", jsonValueMembers},
		{"org.json.simple.parser.JSONParser", "", jsonParserMembers},
		{core + "vfs.KettleVFS", "", vfsMembers},
		{core + "Const " + core + "util.Utils", "", constMembers},
		{core + "row.ValueMetaInterface " + core + "row.ValueMeta", "", valueMetaMembers},
		{core + "row.RowMetaInterface " + core + "row.RowMeta", "", rowMetaMembers},
		{core + "row.RowDataUtil", "", rowDataMembers},
	}
}
