drop table if exists account;
create table account (id int primary key, balance bigint not null);
insert into account select id, 1000 from generate_series(0, 99) as id;
