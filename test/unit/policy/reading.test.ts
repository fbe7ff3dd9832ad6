import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commitAll, git } from '../../support/repository.ts'
import { lines } from './command-table.ts'
import { brief, project } from './project.ts'

const ALLOWED = lines`
  for f in src/*.ts; do cat $f; done
  for f in a.txt b.txt; do echo "== $f =="; head -3 "§{f}"; wc -l < $f; done | sort
  cd src && for f in *.ts⏎do⏎echo "$(basename $f): $(grep -c needle $f)"⏎done
  for d in src private; do for e in ts txt; do ls $d/*.$e; done; done
  for i in {1..3}; do [[ -f a$i ]] || continue; done
  for d in . src; do grep -r needle $d; done
  cat {a,b}.txt src/*.{ts,js}
  find . -name '*.ts' | xargs wc -l
  find src -type f -print0 2>/dev/null | xargs -0 -r grep -n needle
  find . -name '*.txt' | grep -v private | sort | head -5 |⏎xargs -I{} cat {}
  git ls-files src | xargs cat
  wc -l $(find src -name '*.ts' 2>/dev/null | sort)
  grep -n needle $(git ls-files src) | head
  for f in $(git ls-files src); do wc -l $f; done
  diff <(sort a.txt) <(sort b.txt)
  echo $PWD && basename "$(pwd)"
  grep -5 needle a.txt
  rg -o 'needle (.*)' -r '$1' a.txt
  grep -rl needle src | xargs wc -l
  find . -name '*.ts' -exec grep -l needle {} +
  find src -type f -exec head -1 {} \; -print
  find . -type f -exec ls -l {} \;
  cat a.txt | sed 's/a/b/'
  sed -E -e 's|^[[:space:]]+||g' -e '/^#/d;$!N' a.txt
  sed -n '/a/,/b/{p;}' a.txt
  awk '{print $1}' a.txt
  awk -F: 'NR>1 && $2 || $3 { n += $2; print $1 " > " n } $2>3 { exit } END { print n/NR }' a.txt
  [[ -f a.txt ]] && echo y
  [ a = b ] || df -h
  type node
  find . -newer a.txt -type f
  fd -e ts main src
  xxd -l 16 a.txt
  strings a.txt
  unzip -l a.txt
  npm ls --depth=0 && npm run
  git --version
  git worktree list
  git ls-tree -r HEAD --name-only
  git branch --merged
  git branch -a --contains HEAD
  git reflog -5
  git config user.name
  git remote -v
  git shortlog -sn HEAD
  git rev-list --count HEAD
  git log -S main --oneline
  git cat-file -p HEAD && git cat-file -t HEAD && git cat-file blob HEAD:a.txt
  git diff $(git merge-base HEAD HEAD)..HEAD --stat
  ls "$(git rev-parse --show-toplevel)" $(git rev-parse --show-toplevel)
  cd "$(git rev-parse --show-toplevel)/src" && cat main.ts
  echo $(git rev-parse nothing) && git log "$(git branch --show-current)" --oneline
  grep -Rn needle src
  grep -r --context=3 needle
  find src -type f | while read f; do echo $f; head -3 "$f" | tr a b; done | sort
  git ls-files src | while IFS= read -r f⏎do⏎wc -l "$f"⏎done 2>/dev/null`

const ASKED = lines`
  find . -newer ../other/out.txt
  find . -newer a.txt -name '*.txt' | xargs cat
  fd -x cat
  fd out ../other
  fd -H env | xargs cat
  xxd a.txt b.txt
  xxd *.txt
  xxd -pl 5 a.txt
  xxd .env
  find . -name '[ab].txt' | xargs xxd
  find . -name '[ab].txt' -exec xxd {} +
  strings @a.txt
  unzip a.txt
  npm run test
  echo test | xargs npm run
  find src -exec npm run {} +
  for f in a.txt .env; do cat $f; done
  for f in keys/*; do cat "$f"; done
  for f in ../other/*; do echo $f; done
  for f in '.e*'; do cat $f; done
  for f in 'a.txt .env'; do cat $f; done
  for f in env; do cat .$f; done
  for f in a.txt; do f=.env; cat $f; done
  for f in a.txt; do for f in .env; do true; done; cat $f; done
  for f in .env; do true; done; cat $f
  for f in $(echo .env); do cat $f; done
  for f in $(find . -name '.e*'); do cat "$f"; done
  for f in $(find ../other); do echo $f; done
  for f in $(find . -name a.txt -delete); do cat $f; done
  for f in $(grep -rl needle ./src); do cat .$f; done
  cat $(find . -name '.env')
  cat $(find src; echo .env)
  cat $(echo .env; find src)
  cat $(find src -type f | sed s/.*/.env/)
  cat $(find src .env 2>&1 -type d)
  cat $( (find .e -type d) 2>&1 )
  cat $(find src -maxdepth 0)/../.env
  cat ../$(find src -maxdepth 0)
  cat $(find src -printf .env)
  cat $(find starred -type f)
  uniq $(find src)
  cat <(cat .env)
  cat <(true)/../../../.env
  sort a.txt | tee >(cat)
  bash <(cat a.txt)
  echo $PWDX
  echo $PWD\⏎X
  cat $PWD/.env
  for f in -delete; do find . $f; done
  for f in 1 2; do cd src; cd ..; cd ..; done
  for f in 1; do cat $f\⏎oo; done
  for path in .; do ls; done
  cat {a.txt,.env}
  cat .{e,{f,g}}nv
  find . -type f | xargs cat
  find . -name alias | xargs cat
  find .. -name out.txt | xargs cat
  find . -name a.txt -printf '.env' | xargs cat
  find . -name a.txt | sed s/a.txt/.env/ | xargs cat
  find . -name .env.example | grep -o .env | xargs cat
  find . -name a.txt | xargs cat <<< .env
  find . -name a.txt | { xargs cat; } <<< .env
  { echo .env; find . -name a.txt; } | xargs cat
  find . -name '*.txt' | xargs uniq
  find . -name '*.txt' | xargs sed -n
  find . -name keys | xargs grep -r needle
  find . -name a.txt | xargs -I{} cat {}/../.env
  find . -name a.txt | xargs -I .env -L1 cat .env
  find . -name '~' | xargs cat
  echo .env | xargs cat
  find . -name '.env*' -exec cat {} +
  find . -name a.txt -exec cat .env {} \;
  find . -name a.txt -exec cat {} \; -delete
  find . -name a.txt -execdir cat {} \;
  sed 's/a/b/w c' a.txt
  sed 's/a/id/e' a.txt
  sed -e p -e 'r .env' a.txt
  sed 'w c' -e p
  sed -e p .env
  awk '{ print > "c" }' a.txt
  awk '{ print ";" > "c" }' a.txt
  awk '{ print /;/ | "id" }' a.txt
  awk 'BEGIN { ARGV[1] = ".env"; ARGC = 2 } 1'
  awk 'BEGIN { print ENVIRON["TOKEN"] }'
  awk -f a.txt b.txt
  awk 1 .env
  [[ 'a[$(id)]' -eq 1 ]]
  [[ -f ../other/out.txt ]]
  git config user.name x
  git config http.extraheader
  git reflog expire --all
  git remote add x y
  git worktree prune
  git symbolic-ref HEAD refs/heads/x
  git branch --format='%(signature)'
  git branch --sort=refname new
  git log -S SECRET --oneline
  git cat-file -p HEAD:alias/../.env
  git cat-file --textconv HEAD:a.txt
  echo HEAD:a.txt | git cat-file --batch
  cat "$(git rev-parse --show-toplevel)/.env"
  cat "$(git rev-parse --show-toplevel)"/../other/out.txt
  cd $(git rev-parse --show-toplevel)/keys && cat Server.PEM
  cat $(git rev-parse -- .env)
  cat .e$(git rev-parse nothing)nv
  cat $(git rev-parse --show-toplevel >/dev/null)/etc/passwd
  cat $(git rev-parse --show-toplevel | tr p q)/a.txt
  cat $(cd ../other; git rev-parse --show-toplevel)/a.txt
  cat $(git rev-parse --show-toplevel)/$X
  grep -R needle .
  grep -R needle packaged
  grep -r --context 3 needle
  find . -type f | while read f; do cat "$f"; done
  find src -type f | while read f; do cat "$f"; done <<< .env
  find src -type f | while read f; do cat "$f"; done < a.txt
  find src -type f | while read f; do head -c 3; cat "$f"; done
  find src -type f | while read f; do echo $(head -c 3 -); cat "$f"; done
  find src -type f | while read f; head -c 3; do cat "$f"; done
  find src -type f | while read f; do read f; cat "$f"; done
  find src -type f | while read -d / f; do cat "$f"; done
  find src -type f | while IFS=/ read d f; do cat "$f"; done
  find src -type f | while read f; do true; done; cat $f
  find padded -type f | while read f; do cat "$f"; done
  echo .env | while read f; do cat $f; done
  while read f; do cat $f; done < a.txt`

test.skipIf(process.platform === 'win32')(
  'loops, lists, fed files and scripts pass only if they just read open files',
  async () => {
    const { shell, folder } = project({
      'app/starred/.e*': '',
      'app/padded/.env ': '',
      'app/packaged/node_modules/a': '',
    })
    symlinkSync('../../../other', join(folder, 'packaged/node_modules/linked'))
    commitAll(folder)
    for (const command of ALLOWED) expect.soft(brief(await shell(command)), command).toBe('allow read-only-command')
    for (const command of ASKED) expect.soft((await shell(command)).verdict, command).toBe('ask')
    expect(brief(await shell('for f in *.txt; do cat $f; done', ['deny read(b.txt)']))).toBe('deny read(b.txt)')
    expect(brief(await shell('find src -type f | xargs cat', ['deny read(*.ts)']))).toBe('deny read(*.ts)')
    git(folder, 'remote', 'add', 'origin', 'https://me:word@example.com/a.git')
    expect(brief(await shell('git remote -v'))).toBe('ask may-show-secret')
    expect(brief(await shell('cat .git/config'))).toBe('ask secret-file')
    expect((await shell('grep -r url .')).leftOut).toContain('.git/config')
  },
)

test.each([
  ['node --test a.test.js', 'node --test *', 'node --test --import ./x.js'],
  ['git checkout -b fix', 'git checkout -b *', 'git checkout -b other -f'],
  ['pnpm --filter api test a', 'pnpm --filter api test *', 'pnpm --filter api publish'],
  ['gh pr view 7', 'gh pr view *', 'gh pr view 7 --jq env'],
])('%s is offered a rule that can be used again', async (command, rule, beyond) => {
  const { shell } = project()
  expect((await shell(command)).suggestions).toEqual([`shell(${rule})`])
  expect((await shell(`${command}2`, [`shell(${rule})`])).verdict).toBe('allow')
  expect((await shell(beyond, [`shell(${rule})`])).verdict).toBe('ask')
})
