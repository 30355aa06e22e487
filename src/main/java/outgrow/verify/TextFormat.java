package outgrow.verify;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import outgrow.verify.Tolerance.WholeNumbers;

/** A kind of text that is compared line by line. It sees each pair of lines once, in order. */
interface TextFormat {
    int DIFFERENCES_SHOWN = 3;

    /** The column at which two lines begin to disagree, if they do. */
    OptionalInt firstMismatch(String stock, String distributed);

    /** Tells the user where to find the current line. */
    String placeOf(Lines lines);

    default List<Difference> firstDifferences(String name, Lines stock, Lines distributed) throws IOException {
        List<Difference> found = new ArrayList<>();
        boolean bothGoOn = true;
        while (bothGoOn && found.size() < DIFFERENCES_SHOWN) {
            boolean stockGoesOn = stock.advance();
            boolean distributedGoesOn = distributed.advance();
            bothGoOn = stockGoesOn && distributedGoesOn;
            OptionalInt mismatch = stockGoesOn == distributedGoesOn
                    ? firstMismatch(stock.text(), distributed.text())
                    : OptionalInt.of(0);
            mismatch.ifPresent(column -> found.add(new Difference(
                    name + ", " + placeOf(stockGoesOn ? stock : distributed),
                    stock.excerpt(column),
                    distributed.excerpt(column))));
        }
        return found;
    }

    /** What a program prints. */
    record Plain(Tolerance tolerance) implements TextFormat {
        @Override
        public OptionalInt firstMismatch(String stock, String distributed) {
            return tolerance.firstMismatch(stock, distributed, WholeNumbers.EXACT);
        }

        @Override
        public String placeOf(Lines lines) {
            return "line " + lines.number();
        }
    }
}
