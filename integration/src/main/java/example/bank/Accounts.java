package example.bank;

import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Balances, and transfers between them. */
@RestController
class Accounts {
    private final JdbcClient database;

    Accounts(JdbcClient database) {
        this.database = database;
    }

    @GetMapping("/balances")
    List<Long> balances() {
        return database.sql("select balance from account order by id")
                .query((row, _) -> row.getLong(1))
                .list();
    }

    @GetMapping("/total")
    long total() {
        return database.sql("select sum(balance) from account")
                .query(Long.class)
                .single();
    }

    @PostMapping("/transfers")
    @Transactional
    void transfer(@RequestParam int from, @RequestParam int to, @RequestParam long amount) {
        // Locking both rows in one order keeps opposite transfers from deadlocking.
        database.sql("select id from account where id in (?, ?) order by id for update")
                .params(from, to)
                .query()
                .listOfRows();
        add(from, -amount);
        add(to, amount);
    }

    private void add(int account, long amount) {
        database.sql("update account set balance = balance + ? where id = ?")
                .params(amount, account)
                .update();
    }
}
