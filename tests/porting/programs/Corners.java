import java.io.*;
import java.nio.*;
import java.nio.charset.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;

public class Corners {
  static void limits() {
    int length = 6, turns = 0;
    for (int i = 0; i < length; i++) {
      length--;
      turns++;
    }
    System.out.println(turns);
    int odd = 16777217;
    long big = 9007199254740993L;
    float even = 16777216f;
    double near = 9007199254740992.0;
    System.out.println((odd == even) + " " + (big > near) + " " + (odd > (double) even) + " " + (1f + 16777217));
  }

  static void charsets() throws IOException {
    for (String name : new String[] {"UTF-16", "utf-32", "UTF-16LE"}) {
      Charset charset = Charset.forName(name);
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (Writer writer = new OutputStreamWriter(bytes, charset)) {
        writer.write("");
        writer.write("a");
        writer.write("b");
      }
      Path path = Files.createTempFile("corners", null);
      Files.writeString(path, "ab", charset);
      System.out.println(Arrays.toString(bytes.toByteArray()) + Arrays.toString(Files.readAllBytes(path)));
      System.out.println("".getBytes(charset).length + Files.readString(path, charset));
      Files.delete(path);
    }
    System.out.println(new String(new byte[] {0, 97}, StandardCharsets.UTF_16));
    System.out.println(new String(new byte[] {-1, -2, 97, 0}, StandardCharsets.UTF_16));
  }

  static void collections() {
    Map<String, Integer> map = new HashMap<>(Map.of("a", 1));
    for (Map.Entry<String, Integer> entry : map.entrySet()) {
      entry.setValue(2);
      System.out.println(entry + " " + entry.hashCode() + " " + map);
    }
    BitSet bits = new BitSet();
    bits.set(3, 6);
    bits.set(5000);
    for (int i = bits.nextSetBit(0); i >= 0; i = bits.nextSetBit(i + 1)) System.out.println(i);
    Scanner scanner = new Scanner("1 3000000000 x\nrest\n");
    System.out.println(scanner.nextInt() + " " + scanner.hasNextInt());
    System.out.println(scanner.nextLine() + scanner.next() + scanner.hasNextLine() + scanner.hasNext());
  }

  static void infinities() {
    double infinity = Double.POSITIVE_INFINITY;
    System.out.println(Math.sin(infinity) + " " + Math.cos(infinity) + " " + Math.tan(-infinity));
    System.out.println(Math.pow(1, Double.NaN) + " " + Math.pow(-1, infinity) + " " + Math.pow(Double.NaN, 0));
    System.out.println(DoubleStream.of(infinity, -infinity).sum() + " " + DoubleStream.of(1e308, 1e308).average());
  }

  public static void main(String[] args) throws IOException {
    limits();
    charsets();
    collections();
    infinities();
  }
}
